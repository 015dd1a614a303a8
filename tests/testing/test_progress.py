"""The contract finds a match that can never go on, and prints the shortest way there."""

import pytest

from sporefield.engine import Action, Level, Refused
from sporefield.testing import playthrough
from tests.testing.beans import Beans, Take, beans
from tests.testing.reproducing import check, failure, paste, printed_code, printed_steps

pytestmark = pytest.mark.slow


class IgnoresResignations(Beans):
    def on_seat_change(self, seat):
        pass


class Wave(Action, frozen=True):
    pass


class WavesWhileStuck(IgnoresResignations):
    actions = (Take, Wave)

    def apply_action(self, actor, action):
        if isinstance(action, Take):
            super().apply_action(actor, action)


class SkipsOnlyOne(Beans):
    def pass_turn(self):
        heap = self.state
        heap.turn = (heap.turn + 1) % heap.seats
        if heap.turn not in self.table.playing():
            heap.turn = (heap.turn + 1) % heap.seats

    def on_seat_change(self, seat):
        if seat == self.state.turn and self.table.seat(seat).resigned:
            self.pass_turn()


class WrapsToSeatZero(Beans):
    def pass_turn(self):
        self.state.turn = next((seat for seat in self.table.playing() if seat > self.state.turn), 0)


class CrashesOnTheLastSeat(Beans):
    def on_seat_change(self, seat):
        if self.state.turn not in self.table.playing():
            self.state.turn = min(other for other in self.table.playing() if other > seat)


class BreaksAtFive(Beans):
    def waiting_for(self):
        return [] if self.state.seats == 5 and self.state.beans < 10 else super().waiting_for()

    def apply_action(self, actor, action):
        if not self.waiting_for():
            raise Refused("Wait.")
        super().apply_action(actor, action)


class Clocked(Beans):
    def begin_turn(self):
        self.deadline = self.now + 5000

    def on_deadline(self):
        self.table.resign(self.state.turn)
        self.pass_turn()


class ForgetsTheTurnOnTimeout(Clocked):
    def on_deadline(self):
        self.table.resign(self.state.turn)


class WindsTheClockForEver(Clocked):
    def on_seat_change(self, seat):
        pass

    def on_deadline(self):
        self.begin_turn()


class Knockout(Beans):
    def take_last(self, seat):
        self.table.eliminate(seat)
        self.state.beans = 8
        if len(self.table.playing()) == 1:
            self.table.finish(self.table.playing(), "last one in")
        else:
            self.after_knockout()

    def after_knockout(self):
        self.pass_turn()


class ForgetsTheTurnOnElimination(Knockout):
    def after_knockout(self):
        pass


class LeavesNoLegalMove(Beans):
    def apply_action(self, actor, action):
        if len(self.table.playing()) < self.state.seats:
            raise Refused("Someone is missing.")
        super().apply_action(actor, action)


class ForgetsTheEndgame(Beans):
    def on_seat_change(self, seat):
        if self.state.beans > 3:
            super().on_seat_change(seat)


class AsksPeopleForAWord(Beans):
    """Sound: it begins with a move that neither the AI nor luck can make, and spares the AI seats."""

    def asked(self):
        return [seat for seat in self.table.playing() if not self.table.seat(seat).ai]

    def waiting_for(self):
        return self.asked() or super().waiting_for()

    def apply_action(self, actor, action):
        if self.asked():
            raise Refused("That is not the word.")
        super().apply_action(actor, action)


class WaitsForReady(Beans):
    """Sound: after a resignation everyone must agree to go on, though `waiting_for` does not say so."""

    def waiting_for(self):
        playing = self.table.playing()
        agreed = len(playing) == self.state.seats or all(self.table.seat(seat).ready for seat in playing)
        return super().waiting_for() if agreed else []

    def apply_action(self, actor, action):
        if not self.waiting_for():
            raise Refused("Not everyone is ready.")
        super().apply_action(actor, action)


class AnyoneMayStepIn(IgnoresResignations):
    """Sound: when the seat on turn has gone, the first to move has the turn."""

    def apply_action(self, actor, action):
        if self.state.turn not in self.table.playing():
            self.state.turn = actor.seat
        super().apply_action(actor, action)


class PlaysInPairs(Beans):
    def initialize(self, settings):
        if settings.seats % 2:
            raise Refused("This is a game for pairs.")
        super().initialize(settings)


class TakesABreak(WavesWhileStuck):
    """Sound: half-way, it waits for every person to be ready. They may wave meanwhile."""

    on_seat_change = Beans.on_seat_change

    def resting(self):
        seats = {seat: self.table.seat(seat) for seat in self.table.playing()}
        return [seat for seat in seats if self.state.beans < 12 and not (seats[seat].ready or seats[seat].ai)]

    def waiting_for(self):
        return self.resting() or super().waiting_for()

    def apply_action(self, actor, action):
        if isinstance(action, Take) and self.resting():
            raise Refused("Not everyone is ready.")
        super().apply_action(actor, action)


@pytest.fixture(autouse=True)
def short_matches(monkeypatch):
    monkeypatch.setattr(playthrough, "MOST_STEPS", 1500)


@pytest.mark.parametrize(
    ("match", "complaint", "seats", "steps", "sound"),
    [
        (IgnoresResignations, "only seats that are out, [0]", 3, 1, Beans),
        (WavesWhileStuck, "can never go on", 3, 1, Beans),
        (SkipsOnlyOne, "can never go on", 4, 3, Beans),
        (WrapsToSeatZero, "can never go on", 3, 3, Beans),
        (CrashesOnTheLastSeat, "raises ValueError", 2, 2, Beans),
        (BreaksAtFive, "nobody is waited for", 5, 9, Beans),
        (ForgetsTheTurnOnTimeout, "can never go on", 3, 1, Clocked),
        (WindsTheClockForEver, "goes round for ever", 3, 1, Clocked),
        (ForgetsTheTurnOnElimination, "can never go on", 3, 14, Knockout),
        (ForgetsTheEndgame, "can never go on", 3, 14, Beans),
        (LeavesNoLegalMove, "was refused", 3, 1, Beans),
    ],
)
def test_a_dead_end_is_found_at_a_seat_count_that_nobody_asked_for(match, complaint, seats, steps, sound):
    report = failure("match_goes_on", beans(match))
    assert complaint in report
    assert f"LocalMatch(game, {{'seats': {seats}}}" in report
    assert len(printed_steps(report)) <= steps, report

    with pytest.raises((AssertionError, ValueError)):
        paste(report, beans(match))
    paste(report, beans(sound))


@pytest.mark.parametrize(
    "match", [Beans, Clocked, Knockout, WaitsForReady, AnyoneMayStepIn, PlaysInPairs, TakesABreak]
)
def test_a_sound_game_passes(match):
    check("match_goes_on", beans(match))


def test_an_ai_that_gives_up_after_a_resignation_is_no_dead_end_for_people():
    def timid(view, seed, budget):
        return None if any(seat["resigned"] for seat in view["seats"]) else Take(2)

    check("match_goes_on", beans(levels={"timid": Level(timid)}))


def test_a_move_that_only_people_can_make_is_no_dead_end():
    def wordless(view, seed, budget):
        return Take(2) if view["seats"][view["seat"]]["ai"] else None

    check("match_goes_on", beans(AsksPeopleForAWord, levels={"wordless": Level(wordless)}))


def test_a_dead_end_in_a_match_of_ais_is_reported_as_one():
    report = failure("ai_finishes", beans(ForgetsTheTurnOnElimination), {"seats": 3})
    assert "`waiting_for` names only seats that are out" in report


def test_the_report_of_a_resignation_on_turn():
    assert printed_code(failure("match_goes_on", beans(IgnoresResignations), {"seats": 4})).splitlines() == [
        "from sporefield.testing import LocalMatch, check_match",
        "match = LocalMatch(game, {'seats': 3}, seed=0)",
        "match.act(0, {'type': 'resign'})",
        "check_match(match)",
    ]
