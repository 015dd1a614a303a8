"""Players who sign in, and their passes. A pass is stored only as its hash, beside the time of its lapse."""

from sporefield.room.ids import shard_of
from sporefield.store import keys
from sporefield.store.client import lua
from sporefield.store.client.store import Script, Store
from sporefield.store.site.players import (
    FIELDS,
    FOR_GOOD,
    PLAYER_VERSION,
    VISIT,
    StoredPlayer,
    digest,
    stored_player,
)

SALT_VERSION = 1
MAX_PASSES = 64
"""One more sign-in takes the place of the earliest."""

_SALT = Script(f"""
redis.call('HSETNX', ARGV[1], 'version', {SALT_VERSION})
redis.call('HSETNX', ARGV[1], 'salt', ARGV[2])
redis.call('EXPIRE', ARGV[1], {FOR_GOOD})
return redis.call('HGET', ARGV[1], 'salt')
""")

_CREATE = Script(
    f"""
local key, user, name, lifetime = unpack(ARGV)
if redis.call('EXISTS', key) == 1 then return end
redis.call('HSET', key, 'version', {PLAYER_VERSION}, 'user', user, 'name', name)
redis.call('EXPIRE', key, lifetime)
""",
    allow_oom=False,
)

_KEEP = Script(f"{lua.KEEP} keep(ARGV[1], ARGV[2])")

_ADD_PASS = Script(f"""{VISIT}
local key, pass, lapses, useless, lifetime = unpack(ARGV)
if redis.call('HEXISTS', key, 'name') == 1 and redis.call('HEXISTS', key, 'banned') == 0 then
  local fields, passes, earliest = redis.call('HGETALL', key), 0, nil
  for i = 1, #fields, 2 do
    if string.sub(fields[i], 1, 5) == 'pass:' then
      local time = tonumber(fields[i + 1])
      if time < tonumber(useless) then
        redis.call('HDEL', key, fields[i])
      else
        passes = passes + 1
        if not earliest or time < tonumber(fields[earliest + 1]) then earliest = i end
      end
    end
  end
  if passes >= {MAX_PASSES} then redis.call('HDEL', key, fields[earliest]) end
  redis.call('HSET', key, pass, lapses)
  visit(key, lifetime)
end
return redis.call('HMGET', key, unpack(ARGV, 6))
""")


def pass_field(token: str) -> str:
    # Not a token's field, which a release that knows no accounts would accept for ever.
    return f"pass:{digest(token)}"


async def salt(store: Store, candidate: str) -> str:
    """The site's salt, which is `candidate` if it had none."""
    return str((await store.run(keys.LADDER_SHARD, _SALT, keys.salt(), candidate, durable=True)).decode())


async def create(store: Store, player: str, user: str, name: str, lifetime: int) -> None:
    """Does nothing if the player exists, or is being deleted."""
    await store.run(shard_of(player), _CREATE, keys.player(player), user, name, lifetime, durable=True)


async def keep(store: Store, player: str, lifetime: int) -> None:
    await store.run(shard_of(player), _KEEP, keys.player(player), lifetime)


async def add_pass(
    store: Store, player: str, field: str, lapses: int, useless_before: int, lifetime: int
) -> StoredPlayer:
    """A player who is banned or deleted gets none. Passes that lapsed before `useless_before` are dropped."""
    arguments = keys.player(player), field, lapses, useless_before, lifetime, *FIELDS
    return stored_player(player, await store.run(shard_of(player), _ADD_PASS, *arguments, durable=True))


async def lapse_of(store: Store, player: str, field: str) -> int | None:
    """None if the player has no such pass."""
    lapses = await store.call(shard_of(player), "HGET", keys.player(player), field)
    return None if lapses is None else int(lapses)
