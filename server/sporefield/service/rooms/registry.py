"""The rooms that this node has in hand. Everything above the write path reaches a room through here."""

import asyncio
import itertools
import logging
import secrets
from collections.abc import Awaitable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from sporefield.config import Config
from sporefield.engine import Game
from sporefield.room.ids import SHARDS, shard_of
from sporefield.room.machine import AiTurn, RoomMachine, new_room
from sporefield.room.state import Person
from sporefield.service.clock import now_ms
from sporefield.service.rooms.ai import AiSeats
from sporefield.service.rooms.audience import Viewer
from sporefield.service.rooms.committer import Committer
from sporefield.service.rooms.failures import Failures
from sporefield.service.rooms.jobs import AwaitedJob, CreateJob, Job
from sporefield.service.rooms.lease import Lease
from sporefield.service.rooms.room import LiveRoom
from sporefield.service.tasks import Tasks
from sporefield.store.client.store import Group, Store
from sporefield.store.errors import StoreError
from sporefield.store.rooms import damaged
from sporefield.store.rooms.entries import read_news
from sporefield.store.rooms.receipts import Receipt

log = logging.getLogger(__name__)

T = TypeVar("T")

DAMAGED_REST_MS = 3600 * 1000


class Rooms:
    def __init__(self, store: Store, tasks: Tasks, config: Config, ai: AiSeats | None = None) -> None:
        """Without `ai`, AI seats are left to other nodes."""
        self.node_id = secrets.token_urlsafe(6)
        self.lifetimes, self.waits_for_replicas = config.lifetimes, bool(store.wait_replicas)
        self._store, self._tasks, self._patience, self._ai = store, tasks, config.patience, ai
        self.failures = Failures()
        self.leases = [
            Lease(store, group, self.node_id, 2 * self.lifetimes.room, self.resync) for group in store.groups
        ]
        self._committers = [Committer(store, lease, tasks) for lease in self.leases]
        self._committer_of = {shard: one for one in self._committers for shard in one.lease.group}
        self._cached: dict[str, LiveRoom] = {}
        self._keys = itertools.count()

    def count(self) -> int:
        return len(self._cached)

    def submit(self, code: str, job: Job) -> None:
        self._get(code).submit(job)

    def run(self, code: str, job: AwaitedJob[T]) -> Awaitable[T]:
        """The job is in the room's queue when this returns. Awaiting it may raise `Refused`."""
        self.submit(code, job)
        return job.result

    async def create(
        self,
        code: str,
        game: Game,
        settings: Mapping[str, Any],
        people: Sequence[Person],
        receipt: Receipt,
        *,
        key: str | None = None,
        private: bool = False,
        paired: bool = False,
        reserved: Sequence[Person | str] = (),
    ) -> str | None:
        """The code of the room that `receipt` stands for, now or since earlier; None if `code` is taken."""

        def open_room(now: int) -> RoomMachine:
            state = new_room(
                code,
                game,
                settings,
                people,
                now=now,
                secret=secrets.randbits(63),
                private=private,
                paired=paired,
                reserved=reserved,
                patience=self._patience,
                paused=self._committer(code).lease.paused,
            )
            return RoomMachine.open(state)

        job = CreateJob(receipt, key, open_room)
        self._get(code, fresh=True).submit(job)
        return await job.result

    def mint_key(self) -> str:
        """For a request that came without one. With `node_id`, it makes the node's own retries safe."""
        return str(next(self._keys))

    def detach(self, code: str, viewer: Viewer) -> None:
        if code in viewer.following:
            self._get(code).unfollow(viewer)

    def wake(self, code: str) -> None:
        self._get(code).wake()

    def hear(self, payload: bytes) -> None:
        try:
            news = read_news(payload)
        except msgspec.DecodeError:
            log.warning("news in a newer format; checking every room instead")
            self.resync(range(SHARDS))
            return
        room = self._get(news.room)
        try:
            room.hear(news)
        except Exception as failure:
            room.break_down(failure, "hear")

    def resync(self, shards: Iterable[int]) -> None:
        wanted = set(shards)
        for room in list(self._cached.values()):
            if shard_of(room.code) in wanted:
                room.wake()

    def has_backlog(self, group: Group) -> bool:
        return bool(self._committer_of[group[0]].backlog)

    async def finish_commits(self) -> None:
        while any(committer.busy for committer in self._committers):  # noqa: ASYNC110 (only while stopping)
            await asyncio.sleep(0.01)

    # What a live room may ask of its `Host`.

    def mark(self, room: LiveRoom) -> None:
        self._committer(room.code).mark(room)

    def evict(self, room: LiveRoom) -> None:
        self._committer(room.code).unmark(room)
        if self._cached.get(room.code) is room:
            del self._cached[room.code]

    def start_ai(self, code: str, machine: RoomMachine, turn: AiTurn) -> None:
        if self._ai is not None:
            self._ai.begin(code, machine, turn, self.run)

    def is_locked_out(self, player: str) -> bool:
        return shard_of(player) in self._store.lost

    def set_aside(self, code: str) -> None:
        async def unlist() -> None:
            with suppress(StoreError):  # It is still due, so it will be found again.
                await damaged.set_aside(self._store, code, now_ms() + DAMAGED_REST_MS)

        self._tasks.spawn(unlist())

    def _get(self, code: str, fresh: bool = False) -> LiveRoom:
        """Give it something to do in the same tick: a room that has nothing is dropped from the cache."""
        room = self._cached.get(code)
        if room is None:
            room = self._cached[code] = LiveRoom(code, self, fresh)
        return room

    def _committer(self, code: str) -> Committer:
        return self._committer_of[shard_of(code)]
