"""Requests that meet each other, on different nodes."""

import asyncio

from tests.faults.steps import (
    SHORT_MATCH,
    caught_up,
    cells,
    come_back,
    move,
    online,
    play_out,
    short_match,
    traces,
)
from tests.support.waiting import async_wait_until


async def test_simultaneous_moves_both_count_and_the_turn_resolves_once(pair, connect):
    ada, ben = await connect(pair[0]), await connect(pair[1])
    conflicts = sum(node.metric("sporefield_commit_conflicts_total") for node in pair)

    async def collide():
        room = await short_match(ada, ben)
        turn = {"room": room, "phase_id": ada.rooms[room]["phase_id"]}
        replies = await asyncio.gather(
            ada.ok("act", action=move(0), **turn), ben.ok("act", action=move(63), **turn)
        )
        await caught_up(room, max(reply["seq"] for reply in replies), ada, ben)
        for wire in (ada, ben):
            [reveal] = wire.events(room, "reveal")
            assert [choice["place"] for choice in reveal["moves"]] == [0, 63]
            assert wire.view(room)["match"]["turn"] == 2
        return sum(node.metric("sporefield_commit_conflicts_total") for node in pair) >= conflicts + 10

    await async_wait_until(collide, "ten real collisions")


async def test_of_fifty_who_race_for_a_seat_one_sits(pair, connect):
    host = await connect(pair[0])
    room = await host.create()
    racers = await asyncio.gather(*(connect(pair[number % 2]) for number in range(50)))

    replies = await asyncio.gather(*(racer.ask("join", room=room) for racer in racers))

    [winner] = [racer for racer, reply in zip(racers, replies, strict=True) if reply["type"] == "ok"]
    assert [reply.get("code") for reply in replies].count("room_full") == 49
    view = (await host.ok("look", room=room))["view"]
    assert [seat["player"] for seat in view["seats"]] == [host.player, winner.player]
    assert view["watchers"] == 0


async def test_a_join_that_races_the_last_leave_leaves_no_zombie(pair, connect, module_redis):
    host, guest = await connect(pair[0]), await connect(pair[1])
    codes = []
    for attempt in range(40):
        codes.append(room := await host.create())
        race = [host.ask("leave", room=room), guest.ask("join", room=room)]
        if attempt % 2:
            joined, _ = await asyncio.gather(*reversed(race))
        else:
            _, joined = await asyncio.gather(*race)
        listed = room in [line["room"] for line in (await host.ok("rooms"))["rooms"]]
        assert listed == (joined["type"] == "ok")
        if listed:
            assert traces(module_redis, [room]) != []
            assert (await guest.ok("look", room=room))["view"]["host"] == guest.player
            await guest.ok("leave", room=room)
        else:
            assert joined["code"] == "not_found"

    assert traces(module_redis, codes) == []


async def test_a_double_click_in_two_tabs_makes_one_rematch(pair, connect):
    ada, ben = await connect(pair[0]), await connect(pair[1])
    room = await short_match(ada, ben)
    await play_out(room, ada, ben)
    tabs = [
        ada,
        ben,
        await come_back(connect, pair[1], ada, room),
        await come_back(connect, pair[0], ben, room),
    ]

    await asyncio.gather(*(tab.ask("act", room=room, action={"type": "rematch"}) for tab in tabs * 2))

    await caught_up(room, (await ada.ok("look", room=room))["seq"], ada)
    assert len(ada.events(room, "match_start")) == 2
    assert ada.rooms[room]["phase"][-1] == "planning"
    assert [seat["rematch"] for seat in ada.view(room)["seats"]] == [False, False]


async def test_every_tab_updates_and_the_seat_is_online_until_the_last_closes(pair, connect):
    ada, ben = await connect(pair[0]), await connect(pair[1])
    room = await short_match(ada, ben)
    tabs = [ada, *[await come_back(connect, node, ada, room) for node in pair]]

    await caught_up(room, (await tabs[2].act(room, "move", place=5))["seq"], *tabs)
    assert [tab.view(room)["match"]["my_move"]["place"] for tab in tabs] == [5, 5, 5]

    for tab in tabs[:2]:
        await tab.close()
    await caught_up(room, (await ben.act(room, "move", place=cells(ben, room)[-1]))["seq"], tabs[2])
    assert online(tabs[2], room) == [True, True]
    await tabs[2].close()
    await ben.until(lambda: online(ben, room) == [False, True])


async def test_when_the_host_leaves_one_person_inherits_every_control(pair, connect):
    host, *heirs = [await connect(pair[number % 2]) for number in range(3)]
    room = await host.create(seats=4, **SHORT_MATCH)
    await host.act(room, "add_ai", level="easy")
    for wire in heirs:
        await wire.ok("join", room=room)

    await host.ok("leave", room=room)

    for wire in heirs:
        await wire.until(lambda wire=wire: wire.events(room, "host_changed"))
    [heir] = [wire for wire in heirs if wire.view(room)["host"] == wire.player]
    [other] = [wire for wire in heirs if wire is not heir]
    assert (await other.refused(room, "configure", settings={"seats": 3}))["code"] == "forbidden"
    await heir.act(room, "kick", player=other.player)
    await heir.act(room, "configure", settings={"seats": 2})
    await heir.act(room, "start")
    await heir.phase(room, "planning")


async def test_a_refused_join_does_not_keep_a_departed_watcher_in_the_room(pair, connect):
    ada, ben, watcher = [await connect(pair[0]) for _ in range(3)]
    room = await short_match(ada, ben)
    other_tab = await connect(pair[0], token=watcher.token)
    await watcher.ok("join", room=room, watch=True)

    # The detach meets the join in the room's queue only at the right distance, so try several.
    for pings in list(range(6)) * 10:
        refused = await other_tab.send("join", room=room)
        for _ in range(pings):
            await watcher.send("games")
        await watcher.ok("detach", room=room)
        assert (await other_tab.reply(refused))["code"] == "room_full"
        await ada.until(lambda: len(ada.events(room, "left")) == len(ada.events(room, "joined")) - 1)
        await watcher.ok("join", room=room, watch=True)
        await ada.until(lambda: ada.view(room)["watchers"] == 1)
