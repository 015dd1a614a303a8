"""A private field that repeats a public fact is no secret, though a hand that is shown to all is a leak."""

from typing import Literal

import pytest
from msgspec import Struct

from sporefield.engine import Event, Phase, Refused, Table
from tests.testing.beans import Take, beans
from tests.testing.reproducing import check, failure, paste, printed_steps
from tests.testing.test_secrets import SECRETS, confiding, showing

pytestmark = pytest.mark.slow
FOUR = {"seats": 4}


class Pick(Struct):
    team: Literal["red", "green"] = "red"


class Deal(Struct):
    hands: list[list[int]]
    taken: list[list[int]]
    turn: int
    roll: int


class Held(Event):
    cards: list[int]


class Cards(Phase[Table, Deal]):
    """A random seat begins. Each move takes some beans in the open, draws a card and rolls a die."""

    id = "match"
    actions = (Take,)

    def initialize(self, settings):
        seats = range(settings.seats)
        hands = [self.random.sample(range(50), 3) for _ in seats]
        self.state = Deal(hands, [[] for _ in seats], self.random.choice(seats), self.random.randint(1, 6))
        self.dealt()

    def dealt(self):
        pass

    def apply_action(self, actor, action):
        deal = self.state
        if actor.seat != deal.turn:
            raise Refused("It is not your turn.")
        deal.taken[actor.seat].append(action.beans)
        deal.hands[actor.seat].append(self.random.randrange(50))
        deal.turn, deal.roll = (deal.turn + 1) % len(deal.hands), self.random.randint(1, 6)
        if len(deal.taken[actor.seat]) == 3:
            self.table.finish([actor.seat], "three turns")

    def waiting_for(self):
        return [self.state.turn]

    def view(self):
        return {"taken": self.state.taken, "roll": self.state.roll}

    def each(self, value):
        return [value(self, seat) for seat in range(len(self.state.hands))]


def team(match, seat):
    return match.table.seat(seat).options.team


def purse(match, seat):
    return len(team(match, seat)) + len(match.state.taken[seat])


def on_turn(match, seat):
    return seat == match.state.turn


def hand(match, seat):
    return match.state.hands[seat]


def choices(match):
    return list(range(sum(map(len, match.state.taken)), 20))


def repeating(value):
    return confiding(showing(Cards, everyones=lambda match: match.each(value)), mine=value)


COPIES = {
    "my team": repeating(team),
    "my team's purse": repeating(purse),
    "my turn": repeating(on_turn),
    "my moves so far": repeating(lambda match, seat: match.state.taken[seat]),
    "the roll": confiding(Cards, steps=lambda match, seat: match.state.roll),
    "my legal moves": confiding(
        showing(Cards, free=choices), legal=lambda match, seat: choices(match) if on_turn(match, seat) else []
    ),
}


@pytest.mark.parametrize("name", COPIES)
def test_a_copy_of_a_public_fact_raises_no_alarm(name):
    check(SECRETS, beans(COPIES[name], seat_options=Pick), FOUR)


class DealsAloud(Cards):
    def dealt(self):
        self.emit(*map(Held, self.state.hands))


class DrawsAloud(Cards):
    def apply_action(self, actor, action):
        super().apply_action(actor, action)
        self.emit(Held(self.state.hands[actor.seat]))


class DealsLate(Cards):
    def dealt(self):
        self.state.hands = [[] for _ in self.state.hands]


def other_hands(match, seat):
    return match.each(lambda match, other: None if other == seat else hand(match, other))


LEAKS = {
    "an event for each hand": confiding(DealsAloud, hand=hand),
    "the hand after each move": confiding(DrawsAloud, hand=hand),
    "the hand on turn": confiding(showing(Cards, held=lambda m: hand(m, m.state.turn)), hand=hand),
    "hands that only the others see": confiding(
        showing(Cards, held=lambda m: m.each(hand)), hand=other_hands
    ),
    "a hand that is dealt later": confiding(showing(DealsLate, held=lambda m: m.each(hand)), hand=hand),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_hand_that_is_shown_is_found(name):
    game = beans(LEAKS[name], seat_options=Pick)
    report = failure(SECRETS, game, FOUR)
    assert "“held” tells everyone a seat's private field “hand”" in report
    assert len(printed_steps(report)) <= 1
    with pytest.raises(AssertionError):
        paste(report, game)
    paste(report, beans(confiding(Cards, hand=hand), seat_options=Pick))
