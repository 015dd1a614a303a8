"""Each check passes a sound game, and fails for one that is broken on purpose."""

import itertools
import subprocess
import sys
from dataclasses import replace
from typing import Literal

import pytest
from msgspec import Struct

from sporefield.engine import Event, Level, Refused
from sporefield.testing import ContractError, check_game, playthrough
from sporefield.testing.suite import CHECKS, Trial
from tests.support.checkout import ROOT
from tests.testing.race import Race, Stride, race
from tests.testing.reproducing import failure, paste, printed_steps


class NeverEnds(Race):
    def stride(self, seat, length):
        pass


class WaitsForNobody(Race):
    def waiting_for(self):
        return []


class RemembersOutsideItsState(Race):
    bonus = 0

    def stride(self, seat, length):
        super().stride(seat, length + self.bonus)
        self.bonus = 1


class StoresTheWrongType(Race):
    def stride(self, seat, length):
        super().stride(seat, length + 0.5)


class DrawsItsOwnChance(Race):
    outside = itertools.count()

    def stride(self, seat, length):
        super().stride(seat, length + next(self.outside) % 97 // 3)


class CrashesOnJunk(Race):
    def apply_action(self, actor, action):
        self.stride(actor.seat, [0, 1, 2, 3][action.length])


class BearsAGrudge(Race):
    refusals = 0

    def apply_action(self, actor, action):
        try:
            super().apply_action(actor, action)
        except Refused:
            type(self).refusals += 1
            raise

    def view(self):
        return super().view() | {"refusals": self.refusals}


class HasARestlessView(Race):
    looks = itertools.count()

    def view(self):
        return super().view() | {"looks": next(self.looks)}


class HasARestlessSecret(HasARestlessView):
    def view(self):
        return Race.view(self) | {"looks": None}

    def private_view(self, seat):
        return {"looks": next(self.looks)} if seat == 1 else {}


class TripsOverAPause(Race):
    def on_pause(self, milliseconds):
        raise KeyError("clock")


class RanksBackwards(Race):
    def stride(self, seat, length):
        self.table.finish([seat], "first", places=[2 - (other != seat) for other in range(2)])


class CrownsAStranger(Race):
    def stride(self, seat, length):
        self.table.finish([seat + 2], "first")


class ScoresOneSeat(Race):
    def stride(self, seat, length):
        self.table.finish([seat], "first", scores=[length])


class Shoes(Struct):
    make: Literal["boots", "skates"] = "boots"


class KnowsOnlyBoots(Race):
    def stride(self, seat, length):
        super().stride(seat, length + {"boots": 0}[self.table.seat(seat).options.make])


class NeedsBothMakes(Race):
    def initialize(self, settings):
        if self.table.seat(0).options == self.table.seat(1).options:
            raise Refused("Someone must wear skates, and someone boots.")
        super().initialize(settings)


class NeverStarts(Race):
    def initialize(self, settings):
        raise Refused("Not in those shoes.")


class WhispersItsOwnChance(Race):
    outside = itertools.count()

    def stride(self, seat, length):
        self.emit(Tip(next(self.outside)), to=[seat])
        super().stride(seat, length)


class Tip(Event):
    number: int


class LongerRace(Race):
    def stride(self, seat, length):
        super().stride(seat, 1)


def upgraded(old):
    return replace(race(LongerRace), version=2, older=(old,))


BROKEN = [
    ("ai_finishes", race(NeverEnds), "has not ended after 500 steps"),
    ("ai_finishes", race(WaitsForNobody), "stuck in match"),
    ("ai_finishes", replace(race(), levels={"wild": Level(lambda *_: Stride(9))}), "Refused: From 1 to 3"),
    ("ai_finishes", replace(race(), levels={}), "needs an AI level"),
    ("snapshot_plays_on", race(RemembersOutsideItsState), "(?s)plays on differently.*/match/places/"),
    ("snapshot_plays_on", race(StoresTheWrongType), "stored state of StoresTheWrongType does not fit"),
    ("snapshot_plays_on", race(TripsOverAPause), r"down for \d+ ms, the game raises KeyError"),
    ("log_replays", race(DrawsItsOwnChance), "the log replays differently"),
    ("refusal_changes_nothing", race(CrashesOnJunk), "raises IndexError.*only raise Refused"),
    ("refusal_changes_nothing", race(BearsAGrudge), "(?s)refusal.*/match/refusals should be"),
    ("patches_keep_views", race(HasARestlessView), "patches leave a watcher with a wrong view"),
    ("patches_keep_views", race(HasARestlessSecret), "patches leave p1 with a wrong view"),
    ("forfeit_is_legal", replace(race(), forfeit=lambda view: Stride(0)), "the forfeit is refused"),
    ("log_replays", race(WhispersItsOwnChance), "(?s)replays differently.*private events"),
    ("result_is_sound", race(RanksBackwards), "did not win has the best place"),
    ("result_is_sound", race(CrownsAStranger), "winners must be seats"),
    ("ai_finishes", race(ScoresOneSeat), "scores must be a list with one number for each"),
    ("ai_finishes", replace(race(KnowsOnlyBoots), seat_options=Shoes), "(?s)KeyError.*options=.*skates"),
    ("ai_finishes", replace(race(NeverStarts), seat_options=Shoes), "never starts.*Not in those shoes"),
    ("older_versions_play", upgraded(race(DrawsItsOwnChance)), r"LocalMatch\(game.older\[0\]"),
    ("page_is_there", replace(race(), page=ROOT / "docs"), "has no index.js"),
    ("page_is_there", upgraded(replace(race(), page=ROOT / "gone")), "version 1, is not a folder"),
]


@pytest.fixture(autouse=True)
def short_matches(monkeypatch):
    monkeypatch.setattr(playthrough, "MOST_STEPS", 500)


@pytest.mark.slow
def test_the_game_that_they_are_made_from_is_sound():
    check_game(replace(race(), forfeit=lambda view: Stride(1)), seeds=5)


def test_every_check_has_a_broken_game():
    in_files_of_their_own = {"match_goes_on", "secrets_stay_secret"}
    assert {check for check, _, _ in BROKEN} == set(CHECKS) - in_files_of_their_own


def test_seats_pick_again_when_the_game_refuses_to_start():
    check_game(replace(race(NeedsBothMakes), seat_options=Shoes), seeds=1)


def test_a_game_with_an_older_version_and_a_page_passes(tmp_path):
    (tmp_path / "index.js").write_text("export function mount() {}")
    check_game(replace(upgraded(race()), page=tmp_path), seeds=1)


@pytest.mark.parametrize(
    ("check", "match", "steps"),
    [
        ("snapshot_plays_on", RemembersOutsideItsState, 2),
        ("snapshot_plays_on", TripsOverAPause, 1),
        ("refusal_changes_nothing", CrashesOnJunk, 1),
    ],
)
def test_the_printed_steps_are_the_fewest_and_fail_until_the_game_is_mended(check, match, steps):
    report = failure(check, race(match))
    assert len(printed_steps(report)) == steps, report
    with pytest.raises((ContractError, KeyError, IndexError)):
        paste(report, race(match))
    paste(report, race())


@pytest.mark.parametrize(("check", "game", "complaint"), BROKEN, ids=[entry[2] for entry in BROKEN])
def test_a_check_fails_for_a_broken_game(check, game, complaint):
    with pytest.raises(ContractError, match=complaint):
        Trial(game, {}, seeds=3, steps=1).run(check)


class ShowsItsOwnList(Race):
    def stride(self, seat, length):
        self.emit(Standing(self.state))
        super().stride(seat, length)


class Standing(Event):
    places: list[int]


def test_an_event_may_share_a_list_with_the_state():
    Trial(race(ShowsItsOwnList), {}, seeds=1, steps=1).run("log_replays")


def test_chance_from_elsewhere_is_named_whichever_check_meets_it():
    report = failure("snapshot_plays_on", race(DrawsItsOwnChance))
    assert "Take chance from `self.random`" in report.splitlines()[0]
    assert "Keep it all" not in report


def test_a_crash_shows_the_games_own_lines_and_is_told_in_full_once():
    trial, reports = Trial(race(TripsOverAPause), {}, seeds=2, steps=1), []
    for check in "snapshot_plays_on", "log_replays":
        with pytest.raises(ContractError) as caught:
            trial.run(check)
        assert (caught.value.__cause__, caught.value.__context__) == (None, None)
        reports.append(str(caught.value))
    assert reports[0].count('File "') == 1
    assert 'raise KeyError("clock")' in reports[0]
    assert reports[1] == "as in an earlier check: KeyError: 'clock'"


def test_a_failure_says_where_it_happened():
    with pytest.raises(ContractError, match=r"At step \d+ \(seat \d sends .*stride.* of race with .*seed 0"):
        check_game(race(RemembersOutsideItsState))


@pytest.mark.slow
def test_the_one_line_fails_in_an_authors_pytest(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "from sporefield.testing import contract\n"
        f"from {__name__} import RemembersOutsideItsState, race\n"
        "test_contract = contract(race(RemembersOutsideItsState))\n"
    )
    command = [sys.executable, "-m", "pytest", "-v", "-o", f"pythonpath={ROOT}"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "test_contract[defaults-snapshot_plays_on] FAILED" in report, report
    assert "test_contract[defaults-ai_finishes] PASSED" in report, report
