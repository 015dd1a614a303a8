"""Players. A token is stored only as its hash."""

import hashlib
from dataclasses import dataclass

from sporefield.lobby.ids import shard_of
from sporefield.store import keys
from sporefield.store.store import Script, Store

PLAYER_VERSION = 1

_CREATE = Script(
    f"""
redis.call('HSET', ARGV[1], 'version', {PLAYER_VERSION}, 'name', ARGV[2], ARGV[3], ARGV[4])
redis.call('EXPIRE', ARGV[1], ARGV[5])
""",
    urgent=False,
)

_RESUME = Script("""
local found = redis.call('HMGET', ARGV[1], ARGV[2], 'name', 'banned')
if not found[1] then return false end
redis.call('EXPIRE', ARGV[1], ARGV[3])
return {found[2], found[3]}
""")

_RENAME = Script("""
if redis.call('EXISTS', ARGV[1]) == 0 then return 0 end
redis.call('HSET', ARGV[1], 'name', ARGV[2])
return 1
""")


@dataclass(frozen=True)
class StoredPlayer:
    name: str
    banned: bool


def token_field(token: str) -> str:
    # A token has 192 random bits, so a plain hash cannot be reversed by guessing.
    return "token:" + hashlib.sha256(token.encode()).hexdigest()[:40]


async def create(store: Store, player: str, name: str, token: str, now: int, lifetime: int) -> None:
    key = keys.player(player)
    await store.run(shard_of(player), _CREATE, key, name, token_field(token), now, lifetime, durable=True)


async def resume(store: Store, player: str, token: str, lifetime: int) -> StoredPlayer | None:
    found = await store.run(shard_of(player), _RESUME, keys.player(player), token_field(token), lifetime)
    return None if found is None else StoredPlayer(found[0].decode(), found[1] is not None)


async def rename(store: Store, player: str, name: str) -> bool:
    return bool(await store.run(shard_of(player), _RENAME, keys.player(player), name, durable=True))
