"""A match keeps the version of the game that it began with."""

from dataclasses import replace

import msgspec
import pytest

from sporefield.engine import Refused
from sporefield.replay.file import open_file, write_file
from sporefield.replay.playback import frames
from sporefield.room.catalog import register
from sporefield.room.halted import HaltedMachine, restore_room
from sporefield.testing import LocalMatch
from tests.support import village


def deploy(table, game):
    register(game)
    table.machine = restore_room(table.machine.tree.snapshot)


def test_a_running_match_ends_under_its_version_and_a_rematch_takes_the_new_one(open_village):
    table = open_village(seats=2, wolves=[1], night_seconds=500).start("ben")
    deploy(table, village.second)
    table.act("ben", "bite", seat=1)
    assert table.act("ada", "end").record.game_version == 1
    assert (table.view()["version"], table.view()["match"]["points"]) == (1, 10)

    table.act("ada", "rematch")
    table.act("ben", "rematch")
    deploy(table, village.second)
    assert (table.view()["version"], table.view()["match"]["points"]) == (2, 20)
    assert table.view()["settings"] == {"seats": 2, "wolves": [1], "night_seconds": 0, "fog": False}


def test_a_level_that_the_new_version_lacks_refuses_the_start(open_village):
    table = open_village(seats=2)
    table.act("ada", "add_ai", level="plain")
    deploy(table, village.second)
    assert "no AI level “plain”" in table.refusal("ada", "start").message


def test_a_build_with_only_an_older_version_does_not_play_a_newer_match(open_village):
    register(village.second)
    table = open_village(seats=2).start("ben")
    deploy(table, village.first)
    assert isinstance(table.machine, HaltedMachine)
    assert "needs version 2 of village" in table.machine.cause


def finished_match():
    match = LocalMatch(village.first, {"seats": 2, "wolves": [1], "night_seconds": 500})
    match.machine.state.extras.options["p1"] = {"colour": "blue"}
    match.act(1, village.Bite(1))
    match.act(0, village.End())
    return match.recorded()


def test_a_replay_and_its_file_play_under_their_version_with_their_options():
    record, steps = finished_match()
    register(village.second)
    last = frames(record, steps)[-1].view
    assert (last["match"]["hats"], last["outcome"]["scores"]) == (["red", "blue"], [0.5, 10])
    opened, _ = open_file(write_file(record, steps).encode())
    assert (opened.places, opened.scores, opened.options) == (record.places, record.scores, record.options)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"scores": [0.5, 11]}, "“places” or “scores”"),
        ({"options": [{"colour": "blue"}]}, "one entry for each of the 2 seats"),
        ({"options": [{}, {"colour": "green"}]}, "Hat colour"),
    ],
)
def test_an_edited_file_is_refused_with_the_cause(edit, cause):
    record, steps = finished_match()
    with pytest.raises(Refused, match=cause):
        open_file(write_file(msgspec.structs.replace(record, **edit), steps).encode())


class Required(msgspec.Struct):
    team: str


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"older": (village.first,)}, "its own version below 1"),
        ({"version": 2, "older": (replace(village.first, id="town"),)}, "has the id “town”"),
        ({"version": 3, "older": (village.second,)}, "list version 1"),
        ({"seat_options": Required}, "“team” of village needs a default"),
        ({"seat_options": dict}, "must be a msgspec.Struct"),
        ({"page": "page"}, "must be a pathlib.Path"),
    ],
)
def test_a_wrong_declaration_fails_at_once(fields, fault):
    with pytest.raises(TypeError, match=fault):
        replace(village.first, **fields)


@pytest.mark.parametrize("aborted", [True, False])
def test_a_match_that_its_game_ended_for_a_departure_replays_as_it_was_counted(aborted):
    match = LocalMatch(village.first, {"wolves": [1]})
    match.act(1, {"type": "resign"})
    record, steps = match.recorded()
    last = frames(msgspec.structs.replace(record, aborted=aborted), steps)[-1]
    assert last.view["outcome"]["aborted"] == aborted
