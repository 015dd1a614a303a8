"""The webhook's backlog. A *delivery* is one match's result, from its end until the receiver has taken it."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from sporefield.room.ids import ALPHABET, SHARDS, shard_of
from sporefield.room.tape import MatchRecord
from sporefield.store import keys
from sporefield.store.client.store import Group, Script, Store
from sporefield.store.rooms.outbox import DELIVERY_VERSION, KEPT_SECONDS, WATCH_MS
from sporefield.store.site.matches import NewerFormat, decode_record

MOST_IN_A_SHARD = 5000
"""Beyond this, the oldest delivery of the shard is dropped."""
LEASE_MS = 5000
"""A claimed delivery comes due again after this, unless its node is still alive to renew the claim."""
TIDIED_AT_ONCE = 100
"""Of each kind, for each shard and call."""
LISTED_AT_ONCE = 500


def _named(key: str) -> str:
    """A Lua expression for a key of the shard whose prefix is in `shard`."""
    return f"shard .. '{key.removeprefix(keys.shard(0))}'"


_BACKLOG, _DUE = _named(keys.webhook_backlog(0)), _named(keys.deliveries_due(0))
_ANY = ALPHABET[0]
_DELIVERY, _MATCH, _ROOM = (
    _named(key(_ANY).removesuffix(_ANY)) for key in (keys.delivery, keys.match, keys.room)
)

_PIECES = f"""
local call = redis.call
local function forget(shard, replay)
  call('ZREM', {_DUE}, replay)
  call('DEL', {_DELIVERY} .. replay)
  return call('ZREM', {_BACKLOG}, replay)
end
local function enqueue(shard, replay, room, now)
  local delivery, record = {_DELIVERY} .. replay, call('GET', {_MATCH} .. replay)
  if call('EXISTS', delivery) == 0 then
    if not record then return 0 end
    call('HSET', delivery, 'version', {DELIVERY_VERSION}, 'room', room, 'record', record)
  end
  call('HDEL', delivery, 'attempts', 'first', 'failure')
  call('ZADD', {_BACKLOG}, now, replay)
  call('ZADD', {_DUE}, now, replay)
  for _, key in ipairs({{delivery, {_BACKLOG}, {_DUE}}}) do call('EXPIRE', key, {KEPT_SECONDS}) end
  return 1
end
"""

_TIDY = Script(f"""{_PIECES}
local now, waiting, all, dropped = tonumber(ARGV[1]), 0, 0, 0
local oldest = now
for i = 2, #ARGV do
  local shard = ARGV[i]
  local watched = {_named(keys.watched_matches(0))}
  for _, entry in ipairs(call('ZRANGEBYSCORE', watched, '-inf', now, 'LIMIT', 0, {TIDIED_AT_ONCE})) do
    local replay, room = string.match(entry, '(.*):(.*)')
    if enqueue(shard, replay, room, now) == 1 or call('HEXISTS', {_ROOM} .. room, 'head') == 0 then
      call('ZREM', watched, entry)
    else
      call('ZADD', watched, now + {WATCH_MS}, entry)
    end
  end
  for _ = 1, {TIDIED_AT_ONCE} do
    local first = call('ZRANGE', {_BACKLOG}, 0, 0, 'WITHSCORES')
    if not first[1] then break end
    if call('ZCARD', {_BACKLOG}) <= {MOST_IN_A_SHARD} and call('EXISTS', {_DELIVERY} .. first[1]) == 1 then
      oldest = math.min(oldest, first[2])
      break
    end
    dropped = dropped + forget(shard, first[1])
  end
  waiting, all = waiting + call('ZCARD', {_DUE}), all + call('ZCARD', {_BACKLOG})
end
return {{waiting, all - waiting, now - oldest, dropped}}
""")

_CLAIM = Script(f"""
local now, most, claimed = tonumber(ARGV[1]), tonumber(ARGV[2]), {{}}
for _, held in ipairs(cmsgpack.unpack(ARGV[3])) do
  local due, replay = unpack(held)
  local lapses = redis.call('ZSCORE', due, replay)
  if lapses and lapses - now < {LEASE_MS} / 2 then redis.call('ZADD', due, now + {LEASE_MS}, replay) end
end
for i = 4, #ARGV do
  for _, replay in ipairs(redis.call('ZRANGEBYSCORE', ARGV[i], '-inf', now, 'LIMIT', 0, most - #claimed)) do
    redis.call('ZADD', ARGV[i], now + {LEASE_MS}, replay)
    claimed[#claimed + 1] = replay
  end
end
return claimed
""")

_FIX_BODY = Script("""
if redis.call('EXISTS', ARGV[1]) == 0 then return false end
redis.call('HSETNX', ARGV[1], 'body', ARGV[2])
redis.call('HDEL', ARGV[1], 'record')
return redis.call('HGET', ARGV[1], 'body')
""")

_NOTE_FAILURE = Script("""
local delivery, due, replay, now, failure, next_attempt = unpack(ARGV)
if redis.call('EXISTS', delivery) == 0 then return end
redis.call('HINCRBY', delivery, 'attempts', 1)
redis.call('HSETNX', delivery, 'first', now)
redis.call('HSET', delivery, 'failure', failure)
if not next_attempt then return redis.call('ZREM', due, replay) end
redis.call('ZADD', due, 'XX', next_attempt, replay)
""")

_MEMBERS = Script("return redis.call('ZRANGE', ARGV[1], 0, -1, 'WITHSCORES')")
_FORGET = Script(f"{_PIECES}return forget(KEYS[1], ARGV[1])")
_RESEND = Script(f"{_PIECES}return enqueue(KEYS[1], ARGV[1], '', ARGV[2])")


class Delivery(NamedTuple):
    replay: str
    room: str
    """Empty where only the record can tell."""
    record: MatchRecord | None
    """Until there is a body."""
    body: bytes | None
    attempts: int
    """Those that failed, since it was made or resent."""
    first: int | None
    """When the first of them did."""
    failure: str


class Backlog(NamedTuple):
    waiting: int
    given_up: int
    oldest_ms: int
    dropped: int
    """By the call that counted the others."""


class Line(NamedTuple):
    """A delivery as the operator sees it."""

    made: int
    delivery: Delivery
    due: int | None
    """None once it has been given up."""


async def tidy(store: Store, group: Group, now: int) -> Backlog:
    """Make deliveries for watched matches that have ended, hold the backlog to its bound, and count it."""
    return Backlog(*await store.run(group[0], _TIDY, now, *map(keys.shard, group)))


async def claim(store: Store, shards: Sequence[int], now: int, most: int, held: Sequence[str]) -> list[str]:
    """Renews the claims that are `held`, and claims up to `most` more. `shards` are those of one group."""
    renewed = msgspec.msgpack.encode([(keys.deliveries_due(shard_of(one)), one) for one in held])
    claimed = await store.run(shards[0], _CLAIM, now, most, renewed, *map(keys.deliveries_due, shards))
    return [replay.decode() for replay in claimed]


async def read(store: Store, replay: str) -> Delivery | None:
    fields = "version", "room", "record", "body", "attempts", "first", "failure"
    found = await store.call(shard_of(replay), "HMGET", keys.delivery(replay), *fields)
    version, room, record, body, attempts, first, failure = found
    if version is None:
        return None
    if int(version) > DELIVERY_VERSION:
        raise NewerFormat
    return Delivery(
        replay,
        room.decode(),
        record and decode_record(record),
        body,
        int(attempts or 0),
        first and int(first),
        (failure or b"").decode(),
    )


async def fix_body(store: Store, replay: str, body: bytes) -> bytes | None:
    """The body that was offered first, which every attempt sends; None if the delivery has gone.

    It waits for the replicas, so that the receiver never hears of an end that a failover then undoes.
    """
    fixed = await store.run(shard_of(replay), _FIX_BODY, keys.delivery(replay), body, durable=True)
    return None if fixed is None else bytes(fixed)


async def note_failure(store: Store, replay: str, now: int, failure: str, next_attempt: int | None) -> None:
    """Without `next_attempt` it is given up, and stays in the backlog for the operator."""
    shard, later = shard_of(replay), () if next_attempt is None else (next_attempt,)
    where = keys.delivery(replay), keys.deliveries_due(shard), replay
    await store.run(shard, _NOTE_FAILURE, *where, now, failure, *later)


async def forget(store: Store, replay: str) -> bool:
    """False if it was not in the backlog."""
    return bool(await store.run(shard_of(replay), _FORGET, replay))


async def resend(store: Store, replay: str, now: int) -> bool:
    """Make it due now, with all its attempts before it. False if neither it nor its match is stored."""
    return bool(await store.run(shard_of(replay), _RESEND, replay, now))


async def backlog(store: Store) -> list[Line]:
    """The oldest first."""

    async def line(replay: str, made: bytes) -> Line | None:
        shard = shard_of(replay)
        due = await store.call(shard, "ZSCORE", keys.deliveries_due(shard), replay)
        delivery = await read(store, replay)
        return delivery and Line(int(float(made)), delivery, due and int(float(due)))

    lines: list[Line] = []
    for shard in range(SHARDS):
        found = await store.run(shard, _MEMBERS, keys.webhook_backlog(shard))
        made = list(zip(map(bytes.decode, found[::2]), found[1::2], strict=True))
        for start in range(0, len(made), LISTED_AT_ONCE):
            lines += filter(
                None, await asyncio.gather(*(line(*one) for one in made[start:][:LISTED_AT_ONCE]))
            )
    return sorted(lines, key=lambda one: one.made)
