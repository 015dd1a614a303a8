"""Links that fail between a client and its node, or between a node and Redis."""

import asyncio
import sys

import pytest

from sporefield.client import Client
from sporefield.store import keys
from tests.faults.steps import (
    caught_up,
    chat,
    come_back,
    insist,
    move,
    online,
    play_out,
    readiness,
    short_match,
    whole_log,
)
from tests.support.link import DOWN, UP
from tests.support.waiting import async_wait_until

either_way = pytest.mark.parametrize("lost", [UP, DOWN], ids=["before delivery", "before the reply"])


async def send_into_a_cut(link, wire, lost, kind, **fields):
    link.black_hole(lost)
    before = link.received[lost]
    await wire.send(kind, **fields)
    await async_wait_until(lambda: link.received[lost] > before, "the link to hold the bytes")
    link.cut()


@either_way
async def test_a_retried_create_makes_one_room(pair, connect, start_link, module_redis, lost):
    link = start_link(pair[0])
    ada = await connect(link)
    with module_redis.client() as redis:
        before = set(redis.keys("*:room:*"))
        await send_into_a_cut(link, ada, lost, "create", game="sporefield", key="once")

        replies = [
            await (await connect(node, token=ada.token)).ok("create", game="sporefield", key="once")
            for node in reversed(pair)
        ]

        assert replies[0]["room"] == replies[1]["room"]
        assert set(redis.keys("*:room:*")) - before == {keys.room(replies[0]["room"]).encode()}


@either_way
async def test_a_retried_move_is_applied_once(pair, connect, start_link, lost):
    link = start_link(pair[0])
    ada, ben = await connect(link), await connect(pair[1])
    room = await short_match(ada, ben)
    await caught_up(room, (await ben.act(room, "move", place=63))["seq"], ada)
    # A pass with no phase_id would be legal in the next turn too, so only the key can stop a second one.
    request = {"room": room, "action": move(None), "key": "once"}
    await send_into_a_cut(link, ada, lost, "act", **request)

    replies = [await (await connect(node, token=ada.token)).ok("act", **request) for node in reversed(pair)]

    assert replies[0]["seq"] == replies[1]["seq"]
    assert [event["seat"] for event in await whole_log(ben, room, "moved")] == [1, 0]


@pytest.mark.parametrize("same_node", [True, False])
async def test_a_half_open_socket_neither_blocks_nor_unseats_the_new_one(
    pair, connect, start_link, same_node
):
    link = start_link(pair[0])
    old, ben = await connect(link), await connect(pair[1])
    room = await short_match(old, ben)
    link.black_hole()

    new = await come_back(connect, pair[0 if same_node else 1], old, room)
    await new.act(room, "move", place=0)
    sockets = pair[0].metric("sporefield_connections")
    link.cut()
    await async_wait_until(lambda: pair[0].metric("sporefield_connections") < sockets, "the old one to close")
    # Through the old socket's node, and so behind whatever that close has caused.
    await (await connect(pair[0])).ok("look", room=room)

    await caught_up(room, (await ben.act(room, "move", place=63))["seq"], new)
    assert online(new, room) == [True, True]
    assert "'online': False" not in str(ben.updates(room))


async def test_a_client_that_slept_gets_exactly_what_it_missed(pair, connect, start_link):
    link = start_link(pair[0])
    sleeper, ada, ben = await connect(link), await connect(pair[0]), await connect(pair[1])
    room = await short_match(ada, ben)
    await sleeper.ok("join", room=room, watch=True)
    last = await sleeper.until(lambda: sleeper.rooms.get(room))
    link.black_hole()
    await play_out(room, ada, ben)

    woken = await connect(pair[1], token=sleeper.token)
    woken.rooms[room] = last
    await woken.ok("join", room=room, watch=True, since=last["seq"], commit=last["commit"])

    await woken.phase(room, "finished")
    assert "state" not in [message["type"] for message in woken.messages]
    assert woken.events(room, "reveal") == ada.events(room, "reveal")
    assert woken.view(room) == ada.view(room)


@pytest.mark.parametrize("key", ["mine", None], ids=["with a key", "without"])
async def test_a_commit_whose_answer_is_lost_is_applied_once(
    start_node, start_link, redis_server, connect, key
):
    link = start_link(redis_server)
    ada = await connect(start_node(redis=link.redis_url))
    room = await ada.create()
    await ada.act(room, "chat", text="first")
    with redis_server.client() as redis:
        entries = redis.llen(keys.log(room))
        link.black_hole(DOWN)
        request = await ada.send("act", room=room, action=chat("second"), **({"key": key} if key else {}))
        await async_wait_until(lambda: redis.llen(keys.log(room)) > entries, "the commit")
    link.cut()
    link.heal()

    assert (await ada.reply(request)).get("seq") == entries + 1
    assert [said["text"] for said in await whole_log(ada, room, "chat")] == ["first", "second"]
    assert [said["text"] for said in ada.events(room, "chat")] == ["first", "second"]


async def test_a_node_cut_off_from_redis_says_so_and_its_idle_clients_catch_up(
    node, start_node, start_link, redis_server, connect
):
    link = start_link(redis_server)
    deaf = start_node(redis=link.redis_url)
    ada, ben, idle = await connect(node), await connect(node), await connect(deaf)
    room = await short_match(ada, ben)
    await idle.ok("join", room=room, watch=True)

    link.black_hole()
    await play_out(room, ada, ben)
    assert "Redis" in await readiness(deaf, 503)
    assert deaf.get("/healthz").status == node.get("/readyz").status == 200
    link.cut()
    assert (await idle.error("act", room=room, action=chat("anyone?")))["code"] == "unavailable"
    link.heal()

    await readiness(deaf, 200)
    await idle.phase(room, "finished")
    assert idle.events(room, "reveal") == ada.events(room, "reveal")


async def test_after_a_restart_of_redis_idle_clients_hear_again(start_node, redis_server, connect):
    nodes = start_node(), start_node()
    ada, ben = await connect(nodes[0]), await connect(nodes[1])
    room = await short_match(ada, ben)
    await ada.act(room, "move", place=0)

    redis_server.kill()
    for node in nodes:
        assert "Redis" in await readiness(node, 503)
    await asyncio.to_thread(redis_server.start)
    await insist(ben, "act", room=room, action=move(63), key="after")

    [reveal] = await ada.until(lambda: ada.events(room, "reveal"))
    assert [choice["place"] for choice in reveal["moves"]] == [0, 63]
    for node in nodes:
        await readiness(node, 200)


async def test_a_node_that_stays_cut_off_sends_its_clients_to_another(stage, node, redis_server, connect):
    link = stage.start_link(redis_server)
    stranded = stage.start_node(redis=link.redis_url, wait=False)
    stranded.close()
    sooner = "import sporefield.cli, sporefield.web.server as s; s.CUT_OFF_SECONDS = 2; sporefield.cli.main()"
    stranded.command[:1] = [sys.executable, "-c", sooner]
    stranded.start()
    ben = await connect(node)
    async with Client([stranded.url, node.url], patience=20) as ada:
        room = await ada.create("sporefield")
        link.cut()

        await ben.ok("join", room=room.code)
        await room.act(chat("still here"))

        assert (ada.url, room.view["seats"][1]["player"]) == (node.ws_url, ben.player)
