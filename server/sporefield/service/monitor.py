"""Watches the node's link to Redis: it beats, follows failovers, and knows what the node cannot serve."""

import asyncio
import logging
import math
import os
import resource
import time
from functools import partial

from sporefield.service import metrics
from sporefield.service.clock import now_ms, wall_ms
from sporefield.service.readiness import DEAF, DRAINING, FILES, WORDS, Readiness
from sporefield.service.rooms.dead_nodes import take_offline
from sporefield.service.rooms.lease import Lease
from sporefield.service.rooms.registry import Rooms
from sporefield.service.tasks import Tasks
from sporefield.store.client import health
from sporefield.store.client.feed import Feed
from sporefield.store.client.store import Store, those_that_answer
from sporefield.store.errors import Cause, StoreError
from sporefield.store.rooms.leases import LONGEST_GAP_MS

log = logging.getLogger(__name__)

BEAT_SECONDS = 0.5
LOCATE_SECONDS = 0.5
REVIEW_SECONDS = 0.5
INSPECT_SECONDS = 2.0
LAG_SECONDS = 0.2
DEAF_SECONDS = 2.0
"""Subscribing again, as after a failover, takes less."""
SPARE_FILES = 8

_SAME_FOR_ALL_NODES = (Cause.MIGRATING, Cause.CLUSTER_DOWN)


class Monitor:
    def __init__(self, store: Store, feed: Feed, rooms: Rooms, tasks: Tasks) -> None:
        self._store, self._feed, self._rooms, self._tasks = store, feed, rooms, tasks
        self.store_full = self.draining = self._clock_differs = False
        self._readiness = Readiness()
        self._lost: dict[Lease, Cause] = {}
        self._heard_at = -math.inf

    @property
    def trouble(self) -> str | None:
        """Why this node should get no new clients, if it should not. Losing only some shards is no reason."""
        return self._readiness.trouble

    def stranded_shards(self, seconds: float) -> set[int]:
        """Those that have failed this node for so long, and that another node might be able to use."""
        return {
            shard
            for lease, cause in self._lost.items()
            if lease.silent_seconds > seconds and cause not in _SAME_FOR_ALL_NODES
            for shard in lease.group
        }

    async def start(self) -> None:
        await those_that_answer(lease.renew() for lease in self._rooms.leases)
        for lease in self._rooms.leases:
            self._tasks.every(BEAT_SECONDS, partial(self._beat, lease))
        await self._inspect()
        while None in self._deaf_shards().values():  # noqa: ASYNC110 (only while starting)
            await asyncio.sleep(0.002)
        await self._review()
        self._tasks.every(LOCATE_SECONDS, self._locate)
        self._tasks.every(REVIEW_SECONDS, self._review)
        self._tasks.every(INSPECT_SECONDS, self._inspect)
        self._tasks.keep(_measure_lag)

    def drain(self) -> None:
        self.draining = True
        for lease in self._rooms.leases:
            lease.leaving = True
        self._readiness.update({DRAINING: ""})

    def close(self) -> None:
        self._readiness.close()

    async def _beat(self, lease: Lease) -> None:
        try:
            await lease.renew()
        except StoreError as error:
            await self._lose(lease, error)
            raise
        if cause := self._lost.pop(lease, None):
            if cause is Cause.READ_ONLY:
                self._feed.follow(anew=True)
            if len(self._rooms.leases) > 1:
                log.info("a shard is back", extra={"shard": lease.group[0]})
            self._heard_at = time.monotonic()
            self._review_readiness()
        while lease.dead_nodes:
            self._tasks.spawn(take_offline(self._store, self._rooms, lease.group, lease.dead_nodes.pop()))

    async def _lose(self, lease: Lease, error: StoreError) -> None:
        if self._lost.get(lease) is error.cause:
            return
        self._lost[lease] = error.cause
        self._review_readiness()
        if len(self._rooms.leases) > 1:
            where = {"shard": lease.group[0], "reason": error.cause, "detail": str(error)}
            log.warning("a shard is paused, and its rooms with it: %s", WORDS[error.cause], extra=where)
        elif error.cause in (Cause.UNREACHABLE, Cause.READ_ONLY):
            await self._store.reconnect()

    async def _locate(self) -> None:
        if await self._store.locate():
            log.warning("Redis has a new primary")
            self._feed.follow()

    async def _review(self) -> None:
        self._review_readiness()
        error = (wall_ms() - now_ms()) / 1000
        metrics.clock_error.set(abs(error))
        differs, self._clock_differs = self._clock_differs, abs(error) * 1000 > LONGEST_GAP_MS
        if self._clock_differs and not differs:
            message = "this machine's clock disagrees with the site's time, which rooms go on using"
            log.warning(message, extra={"seconds_ahead": round(error, 1)})

    def _review_readiness(self) -> None:
        if self.draining:
            return
        reasons: dict[str, str] = {}
        failures = [lease.failure for lease in self._rooms.leases if lease.failure]
        if len(failures) == len(self._rooms.leases):
            reasons |= {failure.cause: str(failure) for failure in failures}
        if not (deaf := self._deaf_shards()):
            self._heard_at = time.monotonic()
        elif time.monotonic() - self._heard_at > DEAF_SECONDS:
            why = next(iter(deaf.values())) or StoreError("no answer yet")
            reasons[Cause.RIGHTS if why.cause is Cause.RIGHTS else DEAF] = f"subscribing to a channel: {why}"
        if (limit := _file_limit_if_reached()) is not None:
            reasons[FILES] = f"the limit is {limit}"
        metrics.lost_shards.set(sum(len(lease.group) for lease in self._rooms.leases if lease.failure))
        self._readiness.update(reasons)

    def _deaf_shards(self) -> dict[int, StoreError | None]:
        """Those that take this node's commits, but do not bring it other nodes' commits."""
        lost = {shard for lease in self._rooms.leases if lease.failure for shard in lease.group}
        return {shard: why for shard, why in self._feed.deaf.items() if shard not in lost}

    async def _inspect(self) -> None:
        if deaf := self._deaf_shards():  # Asking is the only way left to learn of other nodes' commits.
            self._rooms.resync(deaf)
        full = await health.nearly_full(self._store)
        if full and not self.store_full:
            log.warning("Redis is nearly full: new rooms are refused, so that live matches can finish")
        self.store_full = full
        metrics.store_full.set(full)


def _file_limit_if_reached() -> int | None:
    """A new file gets the lowest free number, so that number tells how many are taken."""
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        lowest_free = os.open(os.devnull, os.O_RDONLY)
    except OSError:
        return limit
    os.close(lowest_free)
    return limit if 0 < limit <= lowest_free + SPARE_FILES else None


async def _measure_lag() -> None:
    while True:
        before = time.perf_counter()
        await asyncio.sleep(LAG_SECONDS)
        metrics.loop_lag_seconds.observe(max(0, time.perf_counter() - before - LAG_SECONDS))
