"""`python -m tests.bench.room_bytes`: what Redis holds for a room after one default match."""

import asyncio
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.support.stage import Stage
from tests.support.wire import Wire, start_match


async def play(node):
    players = [await Wire.open(node), await Wire.open(node)]
    room = await start_match(*players)
    for wire in players:
        await wire.act(room, "autoplay", level="classic")
    await players[0].phase(room, "finished")
    # As long as the page's keys. It leaves the receipt that each of a person's moves would.
    await players[0].ok("act", room=room, action={"type": "ready"}, key="k" * 20)
    return len(players[0].events(room, "turn_end"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Stage(Path(folder)) as stage:
        print("turns:", asyncio.run(play(stage.start_node())))
        client, sizes = stage.redis.client(decode_responses=True), defaultdict(list)
        for key in client.scan_iter():
            sizes[key.split(":")[2]].append(client.memory_usage(key, samples=0))
        for kind in ("room", "log", "act"):
            print(f"{kind}: {max(sizes[kind])} bytes")
