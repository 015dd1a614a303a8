"""One node: it builds the parts of the service, starts them and stops them."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress

from sporefield.config import Config
from sporefield.service import metrics
from sporefield.service.limits import TIDY_SECONDS, Limits
from sporefield.service.monitor import Monitor
from sporefield.service.pool.pool import Pool
from sporefield.service.rooms.ai import AiSeats
from sporefield.service.rooms.registry import Rooms
from sporefield.service.scheduler import Chore, Scheduler
from sporefield.service.tasks import Tasks
from sporefield.store.client import health
from sporefield.store.client.feed import Feed
from sporefield.store.client.store import Store
from sporefield.store.client.topology import read_url
from sporefield.store.counts import SiteCounts
from sporefield.store.errors import StartupError, StoreError

log = logging.getLogger(__name__)

FAREWELL_SECONDS = 3.0

_running: set["Node"] = set()
"""Metrics count for the whole process, which may hold several nodes."""
metrics.rooms.set_function(lambda: sum(node.rooms.count() for node in list(_running)))
metrics.ready.set_function(lambda: {node.trouble for node in list(_running)} == {None})


class Node:
    def __init__(self, config: Config, on_notice: Callable[[bytes], None]) -> None:
        """`on_notice` gets what any node has sent to all."""
        self.tasks = tasks = Tasks()
        self.store = store = Store(read_url(config.redis), config.wait_replicas)
        self.live_pool = Pool(tasks, config.ai_workers, live=True)
        self.background_pool = Pool(tasks, 1, live=False)
        rooms = Rooms(store, tasks, config, AiSeats(self.live_pool, tasks))
        self.rooms: Rooms = rooms
        self.id = rooms.node_id
        self._counts = SiteCounts(store, self.id)
        self.limits = Limits(config.rate_limits, self._counts)
        self._feed = Feed(store, self.id, rooms.hear, on_notice, rooms.resync)
        self.monitor = Monitor(store, self._feed, rooms, tasks)
        self._scheduler = Scheduler(store, rooms, tasks)
        self._connected = False

    @property
    def draining(self) -> bool:
        return self.monitor.draining

    @property
    def trouble(self) -> str | None:
        """Why the node should get no new clients, if it should not."""
        return self.monitor.trouble

    async def start(self, chores: Mapping[str, Chore]) -> None:
        for warning in await health.connect(self.store):
            log.warning(warning)
        self._connected = True
        self._feed.follow()
        try:
            await self.monitor.start()
        except StoreError as error:
            await self.stop()
            raise StartupError(f"Cannot use Redis at {self.store.url}: {error}.") from None
        self._scheduler.start(chores)
        self.tasks.keep(self._counts.run)
        self.tasks.every(TIDY_SECONDS, self.limits.tidy)
        _running.add(self)

    def drain(self) -> None:
        """Turn not ready, and leave due work to other nodes."""
        self.monitor.drain()
        self._scheduler.stop_claiming()

    async def stop(self) -> None:
        """Finish the commits in hand, as far as Redis allows, and let go of everything."""
        self.drain()
        if self._connected:
            self._connected = False
            with suppress(TimeoutError, StoreError):
                async with asyncio.timeout(FAREWELL_SECONDS):
                    await self.rooms.finish_commits()
                    await asyncio.gather(*(lease.give_up() for lease in self.rooms.leases))
        # The tasks first, because one of them would subscribe again after a failover.
        await self.tasks.close()
        await self._feed.close()
        await self.store.close()
        _running.discard(self)
        self.monitor.close()
