"""`python -m tests.bench.room_bytes`: what Redis holds for a room after one default match."""

import asyncio
import tempfile
from pathlib import Path

from sporefield.store import keys
from tests.support.stage import Stage
from tests.support.wire import Wire, start_match

RECEIPTS = 1000


async def play(node):
    players = [await Wire.open(node), await Wire.open(node)]
    room = await start_match(*players)
    for wire in players:
        await wire.act(room, "autoplay", level="classic")
    await players[0].phase(room, "finished")
    return room, players[0]


async def measure(stage):
    room, wire = await play(stage.start_node())
    print("turns:", len(wire.events(room, "turn_end")))
    redis = stage.redis.client()
    before = redis.memory_usage(keys.room(room), samples=0)
    print(f"room: {before} bytes\nlog: {redis.memory_usage(keys.log(room), samples=0)} bytes")
    for number in range(RECEIPTS):
        # As long as the page's keys.
        await wire.ok("act", room=room, action={"type": "ready"}, key=f"{number:020}")
    print(f"receipt: {(redis.memory_usage(keys.room(room), samples=0) - before) / RECEIPTS:.0f} bytes")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Stage(Path(folder)) as stage:
        asyncio.run(measure(stage))
