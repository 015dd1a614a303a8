"""Reads rooms from the store, and puts others in their place. A node hears of that as of any lost commit."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import msgpack
import msgspec

from sporefield.config import Config
from sporefield.dev.rewind import Tape
from sporefield.engine import Refused
from sporefield.room.halted import HaltedMachine
from sporefield.room.ids import SHARDS, shard_of
from sporefield.room.machine import Change, RoomMachine
from sporefield.room.tape import MAX_STEPS, Step
from sporefield.service.clock import now_ms
from sporefield.service.rooms.lease import Lease
from sporefield.store import keys
from sporefield.store.client.connection import Command
from sporefield.store.client.store import Store
from sporefield.store.rooms.commit import LOG_LENGTH, Accepted, Failed, HeartbeatNeeded, Standing, commit
from sporefield.store.rooms.entries import NO_ROOM, Entry, Head, entry_after, read_entries
from sporefield.store.rooms.writes import Commit, Draft, RoomWriter
from sporefield.store.site import matches

Log = Literal["replace", "keep", "continue"]

_WRITER = "workbench"


@dataclass(frozen=True)
class StoredRoom:
    head: Head
    machine: HaltedMachine
    """It runs none of the game's code, so it opens whatever the rules have become."""


class RoomStore:
    def __init__(self, store: Store) -> None:
        self._store, self._lifetimes = store, Config(redis="").lifetimes
        self._lease = Lease(store, store.groups[0], _WRITER, self._lifetimes.room, lambda group: None)

    async def clock(self) -> tuple[int, int]:
        """The site's time, and all its downtime so far."""
        await self._lease.renew()
        return now_ms(), self._lease.paused

    async def codes(self) -> list[str]:
        found = await self._store.send(0, [("ZRANGE", keys.due(shard), 0, -1) for shard in range(SHARDS)])
        return [work.decode() for due in found for work in due if b":" not in work]

    async def head(self, code: str) -> Head:
        return Head.decode(await self._store.call(shard_of(code), "HGET", keys.room(code), "head") or b"")

    async def read(self, code: str) -> StoredRoom | None:
        head, snapshot = await self._store.call(shard_of(code), "HMGET", keys.room(code), "head", "snapshot")
        return StoredRoom(Head.decode(head), HaltedMachine(snapshot)) if snapshot else None

    async def log(self, code: str, count: int) -> list[Entry]:
        return read_entries(await self._store.call(shard_of(code), "LRANGE", keys.log(code), -count, -1))

    async def tape(self, room: StoredRoom) -> Tape | None:
        """That of the running or last match; None if there is none, or it was too long to be taped."""
        state = room.machine.state
        replay = state.outcome and state.outcome.replay
        match = await matches.read_record(self._store, replay) if replay else state.recording
        if match is None or match.steps > MAX_STEPS:
            return None
        # The room may have gone on since it was read, so the tape is cut to its number of steps.
        unpacker = msgpack.Unpacker(strict_map_key=False)
        unpacker.feed(await matches.read_tape(self._store, match.replay))
        steps = msgspec.convert(list(islice(unpacker, match.steps)), list[Step])
        return Tape(match.seed, match.entrants, steps)

    async def replace(
        self,
        room: StoredRoom | None,
        machine: RoomMachine,
        changes: Sequence[Change],
        *,
        log: Log = "replace",
    ) -> bool:
        """False if the room has moved on meanwhile. Clients get only changes that continue the log."""
        code, base = machine.state.code, room.head if room else NO_ROOM
        # Where no commit is this one's parent, the node sends everyone the whole state.
        head, commits = base if log == "continue" else Head(base.seq, 0), []
        for change in changes[-LOG_LENGTH:]:
            commits.append(Commit(change, entry := entry_after(head, change), None))
            head = entry.head
        now, paused = await self.clock()
        writer = RoomWriter(code, _WRITER, self._lifetimes, room.machine if room else None)
        proposal = writer.proposal(Draft(base, machine, commits, (), 0, now, due=now, refresh=True))
        first: list[Command] = [("DEL", keys.log(code))] if log == "replace" else []
        if taped := [change.taped for change in changes[:-LOG_LENGTH] if change.taped]:
            first.append(("APPEND", keys.tape(taped[0].replay), b"".join(one.step for one in taped)))
        proposal = proposal._replace(writes=[*first, *proposal.writes])
        standing = Standing(_WRITER, self._lease.epoch, paused, now)
        try:
            (answer,) = await commit(self._store, self._lease.group, standing, [proposal])
        except HeartbeatNeeded:
            return False
        if isinstance(answer, Failed):
            raise Refused(f"The room could not be stored: {answer}", "unavailable")
        return isinstance(answer, Accepted)
