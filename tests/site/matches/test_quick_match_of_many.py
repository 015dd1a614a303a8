"""Quick match gathers as many players as the game seats by default."""

import time
from itertools import count
from types import SimpleNamespace

import pytest

from sporefield.room.catalog import describe, find_game
from sporefield.server import serve
from sporefield.store.client import health
from sporefield.store.client.store import Store
from sporefield.store.client.topology import read_url
from sporefield.store.site import queues
from tests.server.riddle import riddle
from tests.support.site import enter, pairings
from tests.support.wire import Wire


@pytest.mark.parametrize(
    ("game", "seats"),
    [
        (riddle("owl", seats=4, fewest=2), 4),
        (riddle("owl", seats=6, fewest=5, most=8), 6),
        (riddle("owl", seats=1), None),
        (find_game("slime"), 2),
        (find_game("sporefield"), 2),
    ],
)
def test_the_description_says_how_many(game, seats):
    assert (describe(game)["quick_match"], describe(game)["quick_match_seats"]) == (seats is not None, seats)


@pytest.fixture
async def vouch(redis_server):
    store, codes, now = (
        Store(read_url(redis_server.url)),
        map("ROOM{}".format, count()),
        round(time.time() * 1000),
    )
    await health.connect(store)

    async def vouch(players, gone="", seats=3):
        """The players of the room that each has got, if any."""
        tickets = [queues.Ticket(player, "", False) for player in players]
        answer = await queues.exchange(
            store, "game", tickets, list(gone), [next(codes) for _ in players], now, seats
        )
        return [room and "".join(await queues.pairing(store, room)) for room in answer.rooms]

    yield vouch
    await store.close()


async def test_those_who_waited_longest_go_together_once_each_is_known_to_be_there(vouch):
    for player in "abcd":
        assert await vouch(player) == [None]
    assert await vouch("a") == [None]
    assert await vouch("b") == ["abc"]
    assert await vouch("acd") == ["abc", "abc", None]


async def test_someone_who_has_left_or_is_not_vouched_for_is_passed_over(vouch):
    await vouch("ab")
    await vouch("c", gone="a")
    assert await vouch("cd") == [None, None]
    assert await vouch("cde") == ["cde"] * 3


@pytest.mark.slow
async def test_four_on_two_nodes_play_one_rated_match_and_the_fifth_waits(redis_server):
    flags = {"games": [riddle("owl", seats=4, fewest=2)], "port": 0, "redis": redis_server.url}
    async with serve(**flags) as first, serve(**flags) as second:
        nodes = [SimpleNamespace(ws_url=f"ws://127.0.0.1:{node.port}/ws") for node in (first, second)]
        wires = [await Wire.open(nodes[index % 2]) for index in range(5)]
        for wire in wires:
            await wire.ok("follow_search")
            await wire.ok("quick_match", game="riddle")
            await wire.message(lambda message: message["type"] in ("search", "matched"))
        *four, fifth = wires
        for wire in four:
            await wire.until(lambda wire=wire: pairings(wire))
        (room,) = {pairings(wire)[0] for wire in four}
        await enter(room, *four)
        view = four[0].view(room)
        assert [seat["player"] for seat in view["seats"]] == [wire.hello["player"] for wire in four]
        assert (view["settings"]["seats"], view["rated"], pairings(fifth)) == (4, True, [])
        for wire in wires:
            await wire.close()
