"""Rooms whose seats a site's back end has reserved."""

import pytest

from sporefield.engine import Refused
from sporefield.room.machine import RoomMachine, new_room
from sporefield.room.state import Person
from sporefield.room.view import is_listed
from tests.support import village

ADA, BEN = Person("ada", "ada"), Person("ben", "ben")


@pytest.fixture
def reserve(open_village):
    def reserve(*seats, **settings):
        table = open_village()
        state = new_room("ACDEF", village.first, settings, now=table.now, secret=1, reserved=seats)
        table.machine = RoomMachine.open(state)
        table.machine.touch(table.now)
        return table

    return reserve


def test_the_match_starts_when_all_its_people_have_joined(reserve):
    table = reserve(ADA, "Plain", BEN)
    table.join("ben")
    table.join("eve", watch=True)
    assert (table.phase, table.seated) == ("lobby", ["ada", "Plain AI", "ben"])
    assert (table.view()["host"], table.view()["reserved"], is_listed(table.machine.room)) == (
        "",
        True,
        False,
    )
    table.join("ada")
    assert table.phase == "night"


@pytest.mark.parametrize(("seconds", "phase"), [(59, "night"), (61, "lobby")])
def test_someone_who_came_and_went_counts_for_a_minute(reserve, seconds, phase):
    table = reserve(ADA, BEN)
    table.join("ada")
    table.drop("ada")
    table.wait(seconds)
    table.join("ben")
    assert table.phase == phase


def test_nobody_can_take_change_or_give_up_a_seat(reserve):
    table = reserve(ADA, BEN)
    table.join("ada")
    table.act("ada", "ready")
    table.wait(3600)
    with pytest.raises(Refused, match="reserved"):
        table.join("eve")
    for kind, fields in {
        "stand": {},
        "start": {},
        "kick": {"player": "ben"},
        "configure": {"settings": {}},
    }.items():
        assert table.refusal("ada", kind, **fields).code == "forbidden"
    table.act("ada", "room.options", options={"colour": "blue"})
    table.leave("ada")
    table.join("ben")
    assert (table.phase, table.seated) == ("lobby", ["ada", "ben"])
    table.join("ada")
    assert table.view()["match"]["hats"] == ["blue", "red"]


def test_ais_alone_start_at_once_and_outlast_a_watcher(reserve):
    table = reserve("plain", "plain")
    table.join("eve", watch=True)
    table.drop("eve")
    assert (table.phase, table.machine.state.closed) == ("night", False)


def test_a_room_that_nobody_joins_closes_when_idle(reserve):
    table = reserve(ADA, BEN)
    table.wait(24 * 3600 - 1)
    assert not table.machine.state.closed
    table.wait(1)
    assert table.machine.state.closed


@pytest.mark.parametrize(
    ("seats", "settings", "cause"),
    [
        ((ADA, ADA), {}, "two seats"),
        ((ADA, BEN), {"seats": 3}, "ask for 3 seats, but 2"),
        ((ADA, "genius"), {}, "no AI level"),
        ((ADA,), {}, "at least 2"),
    ],
)
def test_impossible_seats_are_refused_with_the_cause(reserve, seats, settings, cause):
    with pytest.raises(Refused, match=cause):
        reserve(*seats, **settings)
