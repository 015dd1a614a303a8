"""Leaks in a game of turns, where a seat peeks at a rival's hand and the holders of an ace may object."""

from random import Random

import pytest
from msgspec import Struct

from sporefield.engine import Event, Game, Level, Phase, Refused, Table
from tests.testing.reproducing import check, failure, paste
from tests.testing.village import Point, Seats

pytestmark = pytest.mark.slow

SECRETS = "secrets_stay_secret"


class Peeked(Event):
    target: int
    cards: list[str]


class Cards(Struct):
    hands: list[list[str]]
    notes: list[dict[int, list[str]]]
    last: str | int | None = None


class Turn(Phase["Peeks", int]):
    id = "turn"
    actions = (Point,)

    def initialize(self, seat):
        self.state = seat

    def waiting_for(self):
        return [self.state]

    def apply_action(self, actor, action):
        cards = self.parent.state
        if actor.seat != self.state or action.target == actor.seat or action.target >= len(cards.hands):
            raise Refused("You cannot peek there.")
        seen = cards.notes[actor.seat][action.target] = cards.hands[action.target]
        self.parent.tell(actor.seat, action.target, seen)
        self.parent.set_child(self.parent.child_phases[1], actor.seat)


class Objections(Phase["Peeks", int]):
    id = "objections"
    secret_waiting = True

    def initialize(self, seat):
        self.state, self.deadline = seat, self.now + 1000

    def waiting_for(self):
        return [seat for seat, hand in enumerate(self.parent.state.hands) if "A" in hand]

    def on_deadline(self):
        self.parent.set_child(Turn, (self.state + 1) % len(self.parent.state.hands))


class Peeks(Phase[Table, Cards]):
    id = "match"
    child_phases = (Turn, Objections)

    def initialize(self, settings):
        seats = range(settings.seats)
        self.state = Cards([self.random.sample("AKQJT9", 2) for _ in seats], [{} for _ in seats])
        self.set_child(Turn, 0)

    def tell(self, seat, target, cards):
        self.state.last = target
        self.emit(Peeked(target, cards), to=[seat])

    def view(self):
        return {"last": self.state.last, "hand": None, "notes": None}

    def private_view(self, seat):
        return {"hand": self.state.hands[seat], "notes": self.state.notes[seat]}


class ForgetsTo(Peeks):
    def tell(self, seat, target, cards):
        self.emit(Peeked(target, cards))


class ShowsOneCard(Peeks):
    def tell(self, seat, target, cards):
        self.state.last = cards[0]


class ShowsTheNotes(Peeks):
    def view(self):
        return super().view() | {"all_notes": self.state.notes}


class OpenObjections(Objections):
    secret_waiting = False


class WaitsInTheOpen(Peeks):
    child_phases = (Turn, OpenObjections)


class RevealsOrForgetsTo(ForgetsTo):
    """With no private notes, nothing says that a peek is not meant for all."""

    def private_view(self, seat):
        return {"hand": self.state.hands[seat]}


def peek(view, seed, budget):
    return Point(Random(seed).choice([seat for seat in range(len(view["seats"])) if seat != view["seat"]]))


def peeks(match=Peeks):
    return Game("peeks", "Peeks", match, Seats, levels={"any": Level(peek)})


@pytest.mark.parametrize(
    ("match", "complaint"),
    [
        (ForgetsTo, "the event “peeked”"),
        (ShowsOneCard, "the field “last”"),
        (ShowsTheNotes, "the field “all_notes”"),
        (WaitsInTheOpen, "`waiting` in match/objections"),
    ],
)
def test_a_leak_is_found(match, complaint):
    report = failure(SECRETS, peeks(match))
    assert complaint in report
    with pytest.raises(AssertionError):
        paste(report, peeks(match))
    paste(report, peeks())


@pytest.mark.parametrize("match", [Peeks, RevealsOrForgetsTo])
def test_what_may_be_meant_passes(match):
    check(SECRETS, peeks(match))
