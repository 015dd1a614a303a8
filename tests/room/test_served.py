"""A served bot in its seat: what it agrees to, who plays while it is away, and how it is marked."""

import msgspec
import pytest

from sporefield.engine.views import plain
from sporefield.replay.playback import replay
from sporefield.room import excuses, served
from sporefield.room.state import Person
from sporefield.room.tape import read_tape


def seat(table, name="seer", arrive=True):
    bot = Person(name, name, bot=True)
    table.machine.room_step(table.now, served.seat, "ada", bot)
    if arrive:
        table.machine.join(table.now, bot, "node", True)
    return table


def levels(table):
    return [one["ai"] for one in table.view()["seats"]]


@pytest.fixture
def table(open_table):
    return seat(open_table(turn_seconds=0))


def test_it_is_ready_whatever_the_settings(table):
    table.act("ada", "configure", settings={"grid_size": 8})
    assert [(one["ready"], one.get("served")) for one in table.view()["seats"]] == [
        (False, None),
        (True, True),
    ]


def test_a_level_stands_in_only_after_a_grace_and_until_it_is_back(table):
    table.start().drop("seer")
    table.wait(2.9)
    assert levels(table) == [None, None]
    table.wait(0.1)
    assert levels(table) == [None, "easy"]
    table.join("seer")
    table.wait(60)
    assert levels(table) == [None, None]


def test_it_is_given_longer_when_its_node_has_gone(table):
    excuses.drop_with_excuse(table.start().machine, table.now, "seer", "node")
    table.wait(26)
    assert levels(table) == [None, None]
    table.wait(1)
    assert levels(table) == [None, "easy"]


def test_levels_stand_in_for_bots_that_never_arrive_and_the_replay_shows_it(open_table):
    table = seat(seat(open_table(seats=3), arrive=False), "hermit", arrive=False).start()
    table.now += served.GRACE_MS
    changes = list(iter(lambda: table.machine.expire(table.now), None))
    assert levels(table) == [None, "easy", "easy"]
    changes += [table.act(name, "resign") for name in ("ada", "seer")]
    record = changes[-1].record
    steps = read_tape(b"".join(change.taped.step for change in changes), record.steps)
    *_, (replayed, _) = replay(record, steps)
    view = plain(replayed.views.of(None))
    assert [(one["bot"], one["ai"]) for one in view["seats"]] == [
        (False, None),
        (True, "easy"),
        (True, "easy"),
    ]
    assert view["outcome"]["bots"] == [1, 2]


@pytest.mark.parametrize("action", ["start", "rematch"])
def test_no_match_begins_while_it_is_offline(table, action):
    if action == "rematch":
        table.start().act("ada", "resign")
    table.drop("seer")
    assert str(table.refusal("ada", action)) == "seer is offline."
    table.join("seer")
    table.act("ada", action)
    assert table.phase == "planning"


def test_a_person_whom_only_a_bot_waits_for_is_not_idle(table):
    table.start().act("seer", "move", place=0)
    table.wait(3600)
    assert table.view()["seats"][0]["claimable_at"] is None


def test_it_gives_up_its_seat_before_a_person_does(open_table):
    table = seat(open_table(seats=3))
    table.join("ben")
    table.act("ada", "configure", settings={"seats": 2})
    assert (table.seated, table.view()["watchers"]) == (["ada", "ben"], 0)


def test_it_stays_marked_if_it_comes_back_as_a_person_watches_or_has_left(table):
    table.join("seer")
    table.start().act("ada", "resign")
    table.act("seer", "stand")
    assert table.view()["audience"] == [{"player": "seer", "name": "seer", "bot": True}]
    assert table.act("seer", "chat", text="gg").events[0].bot
    table.leave("seer")
    assert table.view()["outcome"]["bots"] == [1]


def test_a_room_without_bots_stores_and_shows_nothing_about_them(open_table):
    table = open_table().start("ben")
    table.act("ada", "resign")
    written = table.machine.tree.snapshot + table.act("ada", "chat", text="gg").encoded_events
    assert b"bot" not in written
    assert msgspec.msgpack.encode("served") not in written + msgspec.msgpack.encode(table.view())
