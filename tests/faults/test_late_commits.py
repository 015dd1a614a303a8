"""A commit that a node has given up on may still be in the network, and reach Redis much later."""

import asyncio
from contextlib import suppress

import pytest

from sporefield.store import keys
from tests.faults.steps import chat, insist, readiness


class Straggler:
    """A proxy for Redis that keeps back each write with `marker` in it, and the rest of its connection."""

    def __init__(self, port):
        self.marker = None
        self._port = port
        self._kept = []

    async def serve(self, near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        answering = asyncio.create_task(_copy(far_reader, near_writer))
        with suppress(OSError):
            while chunk := await near_reader.read(65536):
                if self.marker and self.marker in chunk:
                    answering.cancel()
                    self._kept.append((chunk, far_reader, far_writer))
                    return near_writer.close()
                far_writer.write(chunk)
        far_writer.close()
        near_writer.close()
        await answering

    async def deliver(self):
        """Returns once Redis has answered the first write that was kept."""
        chunk, reader, writer = self._kept[0]
        writer.write(chunk)
        await reader.read(1)
        for _, _, writer in self._kept:
            writer.close()


async def _copy(reader, writer):
    with suppress(OSError):
        while chunk := await reader.read(65536):
            writer.write(chunk)


@pytest.fixture
async def straggler(redis_server):
    straggler = Straggler(redis_server.port)
    server = await asyncio.start_server(straggler.serve, "127.0.0.1", 0)
    straggler.url = f"redis://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    yield straggler
    server.close()


async def test_a_commit_cannot_land_unheard_after_its_node_has_moved_on(
    start_node, redis_server, straggler, connect
):
    node = start_node(redis=straggler.url, wait=False)
    await asyncio.to_thread(node.wait_ready)
    ada = await connect(node)
    room = await ada.create()
    straggler.marker = b"slow words"
    assert (await ada.error("act", room=room, action=chat("slow words")))["code"] == "unavailable"
    await readiness(node, 200)
    await insist(ada, "look", room=room)

    await straggler.deliver()

    with redis_server.client() as redis:
        stored = redis.llen(keys.log(room))
    await ada.until(lambda: ada.rooms[room]["seq"] == stored, patience=10)
