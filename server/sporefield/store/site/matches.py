"""Finished matches, and each player's history of them."""

from collections.abc import Sequence
from typing import Literal, cast

import msgspec

from sporefield.engine import Refused
from sporefield.room.ids import shard_of
from sporefield.room.tape import RECORD_VERSION, MatchRecord
from sporefield.store import keys
from sporefield.store.client import lua
from sporefield.store.client.store import Script, Store

DELETED_NAME = "Deleted player"

Standing = Literal["good", "banned", "deleted"]

_REMEMBER = Script(f"""{lua.KEEP}
local player, history, place, oldest, lifetime = unpack(ARGV)
local found = redis.call('HMGET', player, 'name', 'banned')
if not found[1] then return 'deleted' end
redis.call('ZADD', history, 0, place)
redis.call('ZREMRANGEBYLEX', history, '-', '(' .. oldest)
keep(history, lifetime)
return found[2] and 'banned' or 'good'
""")

_NOTE_ABORT = Script("""
local aborts, replay, ended, window = unpack(ARGV)
redis.call('ZADD', aborts, ended, replay)
redis.call('ZREMRANGEBYSCORE', aborts, '-inf', ended - window)
redis.call('PEXPIRE', aborts, window)
""")

_ABORT_TIMES = Script("""
local found, times = redis.call('ZRANGE', ARGV[1], 0, -1, 'WITHSCORES'), {}
for i = 2, #found, 2 do times[i / 2] = tonumber(found[i]) end
return times
""")

_REPLACE = Script("""
if redis.call('GET', ARGV[1]) ~= ARGV[2] then return 0 end
redis.call('SET', ARGV[1], ARGV[3], 'KEEPTTL')
return 1
""")

_decode = msgspec.msgpack.Decoder(MatchRecord).decode


class NewerFormat(Refused):
    def __init__(self) -> None:
        super().__init__("A newer release of the server stored that. Try again in a moment.", "unavailable")


async def read_record(store: Store, replay: str) -> MatchRecord | None:
    """None while the match runs, and once it has expired."""
    stored = await store.call(shard_of(replay), "GET", keys.match(replay))
    return None if stored is None else decode_record(stored)


async def read_tape(store: Store, replay: str) -> bytes:
    return bytes(await store.call(shard_of(replay), "GET", keys.tape(replay)) or b"")


async def keep_copy(store: Store, record: MatchRecord, tape: bytes, lifetime: int) -> None:
    """The tape goes first, because the record is what makes a match exist."""
    replay = record.replay
    for key, value in (keys.tape(replay), tape), (keys.match(replay), msgspec.msgpack.encode(record)):
        await store.call(shard_of(replay), "SET", key, value, "EX", lifetime)


async def remember(store: Store, player: str, record: MatchRecord, lifetime: int) -> Standing:
    """Add the match to the history, unless the player has been deleted."""
    place, oldest = _place(record.ended, record.replay), _place(record.ended - lifetime * 1000)
    standing = await store.run(
        shard_of(player), _REMEMBER, keys.player(player), keys.history(player), place, oldest, lifetime
    )
    return cast(Standing, standing.decode())


async def note_abort(store: Store, player: str, record: MatchRecord, window_ms: int) -> None:
    """Keeps those of the last `window_ms`, for as long again. Safe to repeat."""
    await store.run(
        shard_of(player), _NOTE_ABORT, keys.aborts(player), record.replay, record.ended, window_ms
    )


async def abort_times(store: Store, player: str) -> list[int]:
    return list(await store.run(shard_of(player), _ABORT_TIMES, keys.aborts(player)))


async def history(store: Store, player: str, after: str | None, count: int) -> list[str]:
    """Places, newest first. Each is a cursor, and names its replay."""
    start = "+" if after is None else f"({after}"
    places = await store.call(
        shard_of(player), "ZREVRANGEBYLEX", keys.history(player), start, "-", "LIMIT", 0, count
    )
    return [place.decode() for place in places]


def replay_at(place: str) -> str:
    return place.partition(":")[2]


async def drop_from_history(store: Store, player: str, places: Sequence[str]) -> None:
    await store.call(shard_of(player), "ZREM", keys.history(player), *places)


async def anonymise(store: Store, replay: str, player: str) -> None:
    """Take a player's name and id out of a match. Another seat's may be going at the same moment."""
    shard, key = shard_of(replay), keys.match(replay)
    while (stored := await store.call(shard, "GET", key)) is not None:
        record = decode_record(stored)
        entrants = [
            msgspec.structs.replace(entrant, player="", name=DELETED_NAME)
            if entrant.player == player
            else entrant
            for entrant in record.entrants
        ]
        rewritten = msgspec.msgpack.encode(msgspec.structs.replace(record, entrants=entrants))
        if await store.run(shard, _REPLACE, key, stored, rewritten, durable=True):
            return


def decode_record(stored: bytes) -> MatchRecord:
    try:
        record = _decode(stored)
    except msgspec.DecodeError:
        raise NewerFormat from None
    if record.version > RECORD_VERSION:
        raise NewerFormat
    return record


def _place(ended: int, replay: str = "") -> str:
    return f"{max(0, ended):014d}:{replay}"
