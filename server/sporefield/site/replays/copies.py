"""A short-lived copy of an opened replay file, which lets the coach treat it as any stored match."""

from random import SystemRandom

import msgspec

from sporefield.engine import Budget, Refused
from sporefield.replay.file import read_file
from sporefield.room.ids import LONG_ID, new_id
from sporefield.room.tape import MatchRecord
from sporefield.service.clock import now_ms
from sporefield.service.limits import Limits, Rate
from sporefield.service.monitor import Monitor
from sporefield.service.refusals import server_full
from sporefield.service.session import Session
from sporefield.site.replays.analyst import coach_of, without_names
from sporefield.store.client.store import Store
from sporefield.store.site import matches

COPY_SECONDS = 3600
LARGEST_COPY = 256_000
PLAYER_COPIES = Rate(6, 1 / 60, "You are analysing files too fast. Try again in a minute.")
ADDRESS_COPIES = Rate(
    30, 1 / 20, "Too many files are being analysed from your network. Try again in a minute."
)

_random = SystemRandom()


def tape_of(file: bytes, budget: Budget) -> bytes:
    tape = b"".join(step.encode() for step in read_file(file)[1])
    if len(tape) > LARGEST_COPY:
        raise Refused(
            f"This match is too long to analyse from a file: its moves take over {LARGEST_COPY // 1000} KB.",
            "bad_request",
        )
    return tape


class Copies:
    def __init__(self, store: Store, limits: Limits, monitor: Monitor) -> None:
        self._store, self._limits, self._monitor = store, limits, monitor

    async def keep(self, session: Session, record: MatchRecord, tape: bytes) -> str:
        """The copy's replay id. It holds no name, is unrated, and is in nobody's history."""
        coach_of(record)
        if self._monitor.store_full:
            raise server_full()
        await self._limits.take((PLAYER_COPIES, session.player), (ADDRESS_COPIES, session.address))
        now = now_ms()
        copy = msgspec.structs.replace(
            without_names(record),
            replay=new_id(_random, LONG_ID, self._store.healthy_shard()),
            started=now - (record.ended - record.started),
            ended=now,
            rated=False,
        )
        await matches.keep_copy(self._store, copy, tape, COPY_SECONDS)
        return copy.replay
