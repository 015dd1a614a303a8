"""Secret waiting, and events for some seats only."""

import msgspec
import pytest

from sporefield.engine.views import plain
from sporefield.room.excuses import wait_for_player
from sporefield.room.fallback import act_instead
from sporefield.room.machine import RoomMachine
from tests.support.village import Dawn, Dusk, Howl

GUESTS = "ben", "cy", "di"


def heard(change, name):
    return msgspec.msgpack.decode(change.private_events.get(name, change.encoded_events))


def updates(*changes):
    return [one for change in changes for one in (*change.decoys, change)]


def test_a_seat_finds_only_itself_in_waiting_and_a_watcher_nobody(open_village):
    table = open_village().start(*GUESTS)
    assert [table.view(name)["waiting"] for name in (None, "ada", *GUESTS)] == [[], [], [1], [2], []]
    assert table.view()["secret_waiting"] is True
    change = table.act("ben", "bite", seat=3)
    assert (change.patch, plain(change.private)) == ([], {"ben": [[["waiting"], []]]})
    table.act("cy", "bite", seat=3)
    assert [table.view(name)["waiting"] for name in (None, "ada", *GUESTS)] == [[0]] * 5
    assert table.view()["secret_waiting"] is False


def test_patches_give_each_viewer_their_own_waiting_through_nights_and_days(open_village):
    table = open_village(wolves=[0, 2]).start(*GUESTS)
    shown = {name: table.view(name)["waiting"] for name in (None, "ada", *GUESTS)}
    night = [("cy", "bite", {"seat": 3}), ("ada", "bite", {"seat": 3})]
    for actor, kind, fields in [*night, ("ada", "sleep", {}), *night[::-1], ("ada", "end", {})]:
        change = table.act(actor, kind, **fields)
        for name in shown:
            for path, value in plain(change.patch + change.private.get(name, [])):
                shown[name] = value if path == ["waiting"] else shown[name]
            assert shown[name] == table.view(name)["waiting"], (actor, kind, name)


def test_only_the_named_seats_get_an_event_and_in_its_place(open_village):
    table = open_village().start(*GUESTS)
    table.act("ben", "bite", seat=3)
    change = table.act("cy", "bite", seat=3)
    assert heard(change, "ben") == heard(change, "cy") == plain([Howl(2), Dawn(3)])
    assert heard(change, "ada") == heard(change, None) == plain(change.events) == plain([Dawn(3)])


def test_events_for_several_groups_keep_their_order(open_village):
    table = open_village().start(*GUESTS)

    def speak(room):
        room.emit(Howl(0), to=[0])
        room.emit(Howl(1), Howl(2), to=(seat for seat in (0, 1)))
        room.emit(Dusk())
        room.emit(Howl(3), to=1)
        room.emit(Howl(4), to=[])

    change = table.machine.room_step(table.now, speak)
    assert heard(change, "ada") == plain([Howl(0), Howl(1), Howl(2), Dusk()])
    assert heard(change, "ben") == plain([Howl(1), Howl(2), Dusk(), Howl(3)])
    assert heard(change, "cy") == plain([Dusk()])


def test_a_failed_step_tells_nobody_anything_later(open_village):
    table = open_village().start(*GUESTS)

    def fail(room):
        room.emit(Howl(0), to=[0])
        raise RuntimeError

    with pytest.raises(RuntimeError):
        table.machine.room_step(table.now, fail)
    assert table.act("ada", "chat", text="hm").private_events == {}


@pytest.mark.parametrize("thought", [0, 5, 60])
@pytest.mark.parametrize("wolves", [[1], [3], [1, 2], [1, 2, 3]])
def test_a_night_takes_one_update_a_seat_however_many_act(open_village, wolves, thought):
    table = open_village(wolves=wolves).start(*GUESTS)
    night = table.machine.position
    changes = table.wait(thought)
    table.machine = RoomMachine.restore(table.machine.tree.snapshot)
    changes += [table.act(GUESTS[seat - 1], "bite", seat=0) for seat in wolves]
    *before, dawn = updates(*changes)
    assert [(one.position, one.events, one.patch) for one in before] == [(night, [], [])] * 3
    assert dawn.events == [Dawn(0)]
    assert table.wait(60) == []


def test_decoys_come_in_their_own_time_and_are_not_taped(open_village):
    table = open_village(wolves=[1]).start(*GUESTS)
    assert table.wait(1.9) == []
    assert [change.taped for change in table.wait(8.1)] == [None] * 3


def test_an_ai_that_acts_and_one_that_does_not_take_the_same_time(open_village):
    def first_update(wolves):
        table = open_village(seats=2, wolves=wolves)
        table.act("ada", "add_ai", level="plain")
        machine = table.start().machine
        pauses = [machine.ai_pause(turn, table.now) for turn in machine.ai_turns()]
        return min([*pauses, machine.due - table.now])

    assert first_update([0]) == first_update([1]) < 1000


def test_being_idle_does_not_tell_who_is_waited_for_or_who_has_acted(open_village):
    table = open_village().start(*GUESTS)
    table.wait(100)
    table.act("ben", "bite", seat=0)
    table.wait(440)
    assert {seat["claimable_at"] for seat in table.view()["seats"]} == {table.now + 60_000}
    table.act("ada", "room.here")
    table.wait(60)
    table.act("ada", "claim", seat=2)
    assert table.view()["seats"][2]["departure"] == "claimed"


@pytest.mark.parametrize("name", ["ada", "ben"])
def test_the_clock_waits_for_a_villager_as_for_a_wolf(open_village, name):
    table = open_village(night_seconds=30).start(*GUESTS)
    table.wait(29)
    change = wait_for_player(table.machine, table.now + 1000, lambda player, nodes: player == name)
    assert [event["kind"] for event in heard(change, None)] == ["paused"]


def test_a_fallback_does_not_name_the_seat_that_moved(open_village):
    table = open_village().start(*GUESTS)
    table.act("ben", "autoplay", level="plain")
    (turn,) = table.machine.ai_turns()
    change = act_instead(table.machine, table.now, turn, "plain", {"type": "bite", "seat": 0})
    assert heard(change, None) == []
    assert [event["kind"] for event in heard(change, "ben")] == ["room.fallback", "howl"]
