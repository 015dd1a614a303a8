"""Analyses. A chore puts a match to its game's coach, a moment at a time, and saves each as it is done."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

import msgspec

from sporefield.config import Config
from sporefield.engine import Budget, Coach, Refused
from sporefield.protocol import requests
from sporefield.protocol.messages import encode
from sporefield.replay.playback import frames, game_played
from sporefield.room.ids import (
    derive,
)
from sporefield.room.tape import MatchRecord, read_tape
from sporefield.service.clock import now_ms
from sporefield.service.limits import Limits
from sporefield.service.monitor import Monitor
from sporefield.service.pool.pool import Pool, PoolFailure
from sporefield.service.refusals import server_full
from sporefield.service.scheduler import Chore
from sporefield.service.session import Fields, Session
from sporefield.service.tasks import Tasks
from sporefield.site.feature import Feature, handles
from sporefield.site.rates import LOOKUPS, spend_heavy
from sporefield.site.replays.playing import Replayer, find
from sporefield.store.client.store import Store
from sporefield.store.errors import StoreError
from sporefield.store.rooms import due
from sporefield.store.site import matches
from sporefield.store.site.analyses import ANALYSE, Analysis

AT_ONCE = 2
"""Of long matches on one node, and as many of short ones. All take turns, a moment at a time."""
LONG_STEPS = 200
CONCLUDE_SECONDS = 20


def coach_of(record: MatchRecord) -> Coach:
    game = game_played(record)
    if game.coach is None:
        raise Refused(f"{game.title} has no coach.", "bad_request")
    return game.coach


class Analyst(Feature):
    def __init__(
        self,
        store: Store,
        pool: Pool,
        replayer: Replayer,
        tasks: Tasks,
        limits: Limits,
        monitor: Monitor,
        config: Config,
    ) -> None:
        self._store, self._pool, self._replayer, self._tasks = store, pool, replayer, tasks
        self._limits, self._monitor, self._config = limits, monitor, config
        self._running: Counter[bool] = Counter()
        """By whether the match is long."""

    def chores(self) -> Mapping[str, Chore]:
        return {ANALYSE: self._run_chore}

    @handles(requests.Analyse, concurrent=True)
    async def analyse(self, session: Session, request: requests.Analyse) -> Fields:
        self._limits.spend(LOOKUPS, session.player)
        record = await find(self._store, self._config, request.replay)
        coach_of(record)
        analysis = Analysis(self._store, record.replay)
        progress = await analysis.progress()
        if progress is None:
            if self._monitor.store_full:
                raise server_full()
            await spend_heavy(self._limits, session)
            if not await analysis.start():
                raise Refused(
                    "Too many matches are waiting for the coach. Try again in a minute.", "rate_limited"
                )
            return {"done": 0, "total": 0, "analysis": None}
        if progress.failed:
            raise Refused(
                "The coach failed on this match. You can ask again in ten minutes.", "illegal_action"
            )
        result = None if progress.result is None else msgspec.Raw(progress.result)
        return {"done": progress.done, "total": progress.total, "analysis": result}

    async def _run_chore(self, replay: str) -> bool:
        """Always False: the script that stores the outcome ends the chore."""
        analysis, record = Analysis(self._store, replay), await matches.read_record(self._store, replay)
        if record is None:
            await analysis.fail()
            return False
        long = record.steps > LONG_STEPS
        if self._running[long] >= AT_ONCE:
            return False
        self._running[long] += 1
        lease = self._tasks.spawn(self._hold(replay))
        try:
            await self._work(analysis, record)
        except PoolFailure as failure:
            if failure.reason != "overloaded":
                await analysis.fail()
        except Refused as refusal:
            if refusal.code != "unavailable":
                await analysis.fail()
        finally:
            lease.cancel()
            self._running[long] -= 1
        return False

    async def _hold(self, replay: str) -> None:
        while True:
            await asyncio.sleep(due.LEASE_MS / 4000)
            with suppress(StoreError):
                await due.postpone(self._store, ANALYSE, replay, now_ms() + due.LEASE_MS)

    async def _work(self, analysis: Analysis, record: MatchRecord) -> None:
        store, pool, replay = self._store, self._pool, analysis.replay
        tape = await matches.read_tape(store, replay)
        moments = await self._replayer.run(record.steps, _moments, record, tape)
        await analysis.set_total(len(moments))
        done = await analysis.assessments()
        for index, moment in enumerate(moments):
            if index not in done:
                seed, allowed = derive(record.seed, "coach", index), coach_of(record).seconds
                done[index] = await pool.run(_assess, record, moment, seed, seconds=allowed)
                await analysis.add(index, done[index])
        assessments = [done[index] for index in range(len(moments))]
        await analysis.finish(await pool.run(_conclude, record, assessments, seconds=CONCLUDE_SECONDS))


def without_names(record: MatchRecord) -> MatchRecord:
    entrants = [msgspec.structs.replace(one, name=f"Seat {n}") for n, one in enumerate(record.entrants, 1)]
    return msgspec.structs.replace(record, entrants=entrants)


def _moments(record: MatchRecord, tape: bytes, budget: Budget) -> list[bytes]:
    # The coach never learns a name, so an analysis holds nothing that a deletion would have to remove.
    played = frames(without_names(record), read_tape(tape, record.steps))
    return [encode(moment) for moment in coach_of(record).moments(played)]


def _assess(record: MatchRecord, moment: bytes, seed: int, budget: Budget) -> bytes:
    return encode(coach_of(record).assess(msgspec.msgpack.decode(moment), seed, budget))


def _conclude(record: MatchRecord, assessments: list[bytes], budget: Budget) -> bytes:
    return encode(coach_of(record).conclude([msgspec.msgpack.decode(one) for one in assessments]))
