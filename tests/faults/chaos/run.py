"""One chaos run, from the first fault to the checker's report."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from tests.faults.chaos.bots import Tables
from tests.faults.chaos.checker import Finding, check, check_logs, check_neighbours, owed_answers
from tests.faults.chaos.fleet import Injector, schedule
from tests.faults.chaos.neighbours import Neighbours
from tests.faults.chaos.results import check_last_results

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
    players, neighbours = Tables(fleet, seed, THINK_SECONDS), Neighbours(fleet.spared)
    injector, planned = (
        Injector(fleet, neighbours.break_a_game),
        schedule(fleet.topology, seed, faults, len(fleet.nodes)),
    )
    await neighbours.open_rooms()
    async with asyncio.TaskGroup() as group:
        playing, asking = group.create_task(players.play(tables)), group.create_task(neighbours.keep_asking())
        injecting = group.create_task(injector.run(planned, FAULT_PAUSE))
        while (await asyncio.wait([injecting], timeout=15))[1]:
            progress(injector.done.total(), len(players.matches))
        players.stop()
        asking.cancel()
        with suppress(TimeoutError):
            await asyncio.wait_for(playing, LAST_MATCH_SECONDS)
    with fleet.store.client() as redis:
        findings, rooms = check(players.matches, redis)
        findings += await check_last_results(fleet.receiver, redis)
    findings += check_neighbours(neighbours, fleet.store) + check_logs(fleet.all_nodes)
    figures = _count(players.matches, [rooms[match.code] for match in players.matches if match.code in rooms])
    figures["requests of healthy rooms"] = len(owed_answers(neighbours, fleet.store))
    figures["results delivered"] = len({post.id for post in fleet.receiver.posts if post.status == 204})
    figures["attempts to deliver them"] = len(fleet.receiver.posts)
    figures["seconds"] = round(time.monotonic() - started)
    return Report(injector.done, figures, findings)


def _count(matches, rooms):
    witnesses = [witness for match in matches for witness in match.witnesses]
    return {
        "matches": len(matches),
        "matches of Slime": sum(room.view["game"] == "slime" for room in rooms if room.view),
        "commits": sum(len(room.log) for room in rooms),
        "acknowledged actions": sum(bool(sent.acknowledged) for w in witnesses for sent in w.sent),
        "messages checked": sum(len(witness.told) for witness in witnesses),
        "clocks run out": sum(len(room.events("timed_out")) for room in rooms),
        "moves on a clock that only our faults could cost": sum(
            sent.action["type"] == "move" for m in matches if m.direct for w in m.witnesses for sent in w.sent
        ),
        "pauses of a clock": sum(len(room.events("paused")) for room in rooms),
    }
