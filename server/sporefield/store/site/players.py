"""Players. A token or a transfer code is stored only as its hash."""

import asyncio
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sporefield.room.ids import shard_of
from sporefield.store import keys
from sporefield.store.client.store import Script, Store

PLAYER_VERSION = 1
MAX_TOKENS = 16
"""One more device takes the place of the one that has been away longest."""

FOR_GOOD = 100 * 365 * 86_400
"""The lifetime of what must not be forgotten, in seconds."""

FIELDS = "name", "banned", "deleted", "revision", "user", "given_name"

VISIT = """
local function visit(key, seconds)
  local found = redis.call('HMGET', key, 'user', 'banned')
  if not (found[1] and found[2]) then redis.call('EXPIRE', key, seconds) end
end
"""
"""`visit` starts a player's lifetime again, unless they are a banned user, who is kept for good."""

_RENEW = Script(f"{VISIT} visit(ARGV[1], ARGV[2])")

_CREATE = Script(
    f"""
redis.call('HSET', ARGV[1], 'version', {PLAYER_VERSION}, 'name', ARGV[2], ARGV[3], ARGV[4])
redis.call('EXPIRE', ARGV[1], ARGV[5])
""",
    allow_oom=False,
)

_RESUME = Script("""
if redis.call('HEXISTS', ARGV[1], ARGV[2]) == 0 then return false end
redis.call('HSET', ARGV[1], ARGV[2], ARGV[3])
redis.call('EXPIRE', ARGV[1], ARGV[4])
return redis.call('HMGET', ARGV[1], unpack(ARGV, 5))
""")

_OFFER = Script("""
if redis.call('HEXISTS', ARGV[1], 'name') == 1 then redis.call('HSET', ARGV[1], 'transfer', ARGV[2]) end
""")

_REDEEM = Script(f"""
local key = ARGV[1]
if redis.call('HGET', key, 'transfer') ~= ARGV[2] then return 0 end
local fields, tokens, oldest = redis.call('HGETALL', key), 0, nil
for i = 1, #fields, 2 do
  if string.sub(fields[i], 1, 6) == 'token:' then
    tokens = tokens + 1
    if not oldest or tonumber(fields[i + 1]) < tonumber(fields[oldest + 1]) then oldest = i end
  end
end
if tokens >= {MAX_TOKENS} then redis.call('HDEL', key, fields[oldest]) end
redis.call('HDEL', key, 'transfer')
redis.call('HSET', key, ARGV[3], ARGV[4])
return 1
""")


@dataclass(frozen=True)
class StoredPlayer:
    player: str
    name: str
    banned: bool
    deleted: bool
    """Also true of one who has expired, or never was."""
    revision: int
    """Counts renames, bans and the like."""
    user: str | None
    """The `sub` of a player who signs in. No other player is told it."""
    given_name: str | None
    """The name that the user's tokens last gave. The operator may have put another in its place."""


def digest(secret: str) -> str:
    # A token has 192 random bits, and a code lasts minutes, so neither needs a slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()[:40]


def token_field(token: str) -> str:
    return f"token:{digest(token)}"


async def create(store: Store, player: str, name: str, token: str, now: int, lifetime: int) -> None:
    key = keys.player(player)
    await store.run(shard_of(player), _CREATE, key, name, token_field(token), now, lifetime, durable=True)


async def resume(store: Store, player: str, token: str, now: int, lifetime: int) -> StoredPlayer | None:
    key = keys.player(player)
    found = await store.run(shard_of(player), _RESUME, key, token_field(token), now, lifetime, *FIELDS)
    return None if found is None else stored_player(player, found)


async def read(store: Store, player: str) -> StoredPlayer:
    return stored_player(player, await store.call(shard_of(player), "HMGET", keys.player(player), *FIELDS))


async def read_many(store: Store, players: Sequence[str]) -> list[StoredPlayer]:
    return list(await asyncio.gather(*(read(store, player) for player in players)))


async def renew(store: Store, players: Sequence[str], lifetime: int) -> None:
    await asyncio.gather(*(store.run(shard_of(p), _RENEW, keys.player(p), lifetime) for p in players))


async def offer_transfer(store: Store, player: str, code: str, seconds: int) -> None:
    """The player's earlier code stops working."""
    hashed = digest(code)
    await store.call(keys.transfer_shard(hashed), "SET", keys.transfer(hashed), player, "EX", seconds)
    await store.run(shard_of(player), _OFFER, keys.player(player), hashed, durable=True)


async def transfer_owner(store: Store, code: str) -> str | None:
    hashed = digest(code)
    owner = await store.call(keys.transfer_shard(hashed), "GET", keys.transfer(hashed))
    return None if owner is None else str(owner.decode())


async def redeem_transfer(store: Store, player: str, code: str, token: str, now: int) -> bool:
    """Trade the code for one more token. True for one caller at most."""
    arguments = keys.player(player), digest(code), token_field(token), now
    return bool(await store.run(shard_of(player), _REDEEM, *arguments, durable=True))


def stored_player(player: str, fields: list[Any]) -> StoredPlayer:
    name, banned, deleted, revision, user, given_name = (field and field.decode() for field in fields)
    gone = name is None or bool(deleted)
    return StoredPlayer(player, name or "", bool(banned), gone, int(revision or 0), user, given_name)
