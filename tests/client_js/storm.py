"""The server's part in the test of `storm.js`."""

import asyncio

from sporefield.client import Client
from tests.support.link import DOWN
from tests.support.waiting import async_wait_until


async def kill_in_mid_answer(node, link, code):
    """Kills the node while the link holds answers to lines that are stored, and starts it again."""
    async with Client(node.url) as witness:
        room = await witness.join(code, watch=True)

        async def five_more_lines():
            enough = room.seq + 5
            await room.wait_for(lambda room: room.seq >= enough and room.events[-1]["kind"] == "chat")

        await five_more_lines()
        link.black_hole(DOWN)
        heard = link.received[DOWN]
        await async_wait_until(lambda: link.received[DOWN] > heard)
        node.kill()
        link.cut()
        await asyncio.to_thread(node.restart)
        link.heal()
        await five_more_lines()


def assert_nothing_lost_or_doubled(report):
    assert report["connections"] > 1
    assert sorted(report["heard"]) == list(range(report["sent"]))
    assert len(set(report["acted"])) == report["sent"]
    assert report["seqs"] == list(range(report["seqs"][0], report["seqs"][-1] + 1))
    assert report["view"] == report["serversView"]
    assert report["view"]["outcome"]["winner"] == 1
    assert report["statuses"][-1] == "closed"
