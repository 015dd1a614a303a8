"""The API and the webhook of a node that runs in the test's own event loop."""

import asyncio
from types import SimpleNamespace

import pytest

from sporefield.server import serve
from sporefield.store.errors import StartupError
from tests.support.back_end import API_KEY, JWT_SECRET, WEBHOOK_SECRET, Api, Receiver, sign_in
from tests.support.waiting import async_wait_until
from tests.testing.race import race


async def test_it_serves_a_game_that_is_not_installed_and_leaves_nothing_behind(stage):
    game, receiver = race(), stage.enter_context(Receiver())
    receiver.answer = receiver.hang
    secrets = {"api_key": API_KEY, "jwt_secret": JWT_SECRET, "webhook_secret": WEBHOOK_SECRET}
    before = asyncio.all_tasks()
    async with serve(
        games=[game], port=0, redis=stage.redis.url, api_port=0, webhook=receiver.url, **secrets
    ) as server:
        api = Api(int(server.api_url.rpartition(":")[2]))
        order = {"game": game.id, "seats": [{"user": "ada"}, {"user": "bob"}]}
        room = await asyncio.to_thread(api.open_room, order)
        node = SimpleNamespace(ws_url=server.url.replace("http", "ws") + "/ws")
        wires = [await sign_in(node, user) for user in ("ada", "bob")]
        for wire in wires:
            await wire.ok("join", room=room)
        await wires[0].act(room, "resign")
        await async_wait_until(lambda: receiver.arrivals, "an attempt, which hangs")
        for wire in wires:
            await wire.close()
        idle, unfinished = [await asyncio.open_connection("127.0.0.1", api.port) for _ in range(2)]
        head = (
            f"POST /v1/rooms HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {API_KEY}\r\nContent-Length: 9\r\n"
        )
        unfinished[1].write(f"{head}Expect: 100-continue\r\n\r\n".encode())
        assert b"100 Continue" in await unfinished[0].readuntil(b"\r\n\r\n")

    assert asyncio.all_tasks() == before
    for reader, writer in idle, unfinished:
        assert await reader.read() == b""
        writer.close()
    with pytest.raises(ConnectionRefusedError):
        api("GET", "/openapi.json")


@pytest.mark.parametrize("flags", [{"api_port": 0}, {"webhook": "http://127.0.0.1/"}])
async def test_a_missing_secret_raises_and_leaves_nothing_behind(stage, flags):
    before = asyncio.all_tasks()
    with pytest.raises(StartupError, match="needs a"):
        async with serve(port=0, redis=stage.redis.url, **flags):
            pass
    assert asyncio.all_tasks() == before
