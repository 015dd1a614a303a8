"""One chaos run, from the first fault to the checker's report."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from tests.faults.chaos.bots import Tables
from tests.faults.chaos.checker import Finding, check
from tests.faults.chaos.fleet import Injector, schedule

FAULT_PAUSE = 0.6
THINK_SECONDS = 0.5
LAST_MATCH_SECONDS = 120
"""After the last fault has healed. A match that takes longer is reported as unfinished."""


@dataclass
class Report:
    faults: Counter
    figures: dict[str, int]
    findings: list[Finding]


async def run(fleet, seed, faults, tables, progress=lambda faults, matches: None):
    started = time.monotonic()
    players, injector = Tables(fleet.urls, seed, THINK_SECONDS), Injector(fleet)
    async with asyncio.TaskGroup() as group:
        playing = group.create_task(players.play(tables))
        injecting = group.create_task(injector.run(schedule(seed, faults, len(fleet.nodes)), FAULT_PAUSE))
        while (await asyncio.wait([injecting], timeout=15))[1]:
            progress(injector.done.total(), len(players.matches))
        players.stop()
        with suppress(TimeoutError):
            await asyncio.wait_for(playing, LAST_MATCH_SECONDS)
    with fleet.redis.client() as redis:
        findings, rooms = check(players.matches, redis)
    figures = _count(players.matches, rooms.values()) | {"seconds": round(time.monotonic() - started)}
    return Report(injector.done, figures, findings)


def _count(matches, rooms):
    witnesses = [witness for match in matches for witness in match.witnesses]
    return {
        "matches": len(matches),
        "commits": sum(len(room.log) for room in rooms),
        "acknowledged actions": sum(bool(sent.acknowledged) for w in witnesses for sent in w.sent),
        "messages checked": sum(len(witness.told) for witness in witnesses),
        "clocks run out": sum(len(room.events("timed_out")) for room in rooms),
        "pauses for downtime": sum(len(room.events("paused")) for room in rooms),
    }
