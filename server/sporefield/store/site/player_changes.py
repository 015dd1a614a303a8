"""Renames, bans, sign-outs and deletions.

Each is one write to the player. The same script leaves a chore, which carries the change to other shards,
and a mark, from which every node learns of it even if its notice is lost.
"""

from typing import Literal

from sporefield.room.ids import shard_of
from sporefield.store import keys
from sporefield.store.client import lua
from sporefield.store.client.store import Group, Script, Store
from sporefield.store.rooms.due import LEASE_MS, chore
from sporefield.store.site.players import FOR_GOOD, PLAYER_VERSION, StoredPlayer

APPLY_CHANGE = "player"
"""The chore."""
MARK_SECONDS = 86_400
CHORE_SECONDS = 30 * 86_400

Kind = Literal["rename", "give_name", "ban", "unban", "sign_out", "delete"]

_CHANGE = Script(f"""{lua.KEEP}{lua.NOW}
local key, due, changed, player, work, kind, detail = unpack(ARGV)
if redis.call('HEXISTS', key, 'name') == 0 then return 0 end
local user, banned, life = unpack(redis.call('HMGET', key, 'user', 'banned', 'life_before_ban'))
-- A user comes back as the same player, so a deletion must not take a ban with it.
if kind == 'delete' and user and banned then return 0 end
local revision = redis.call('HINCRBY', key, 'revision', 1)
if kind == 'rename' then redis.call('HSET', key, 'name', detail)
elseif kind == 'give_name' then redis.call('HSET', key, 'name', detail, 'given_name', detail)
elseif kind == 'ban' then
  redis.call('HSET', key, 'banned', now)
  if user then
    redis.call('HSET', key, 'life_before_ban', life or math.max(redis.call('TTL', key), 1))
    keep(key, {FOR_GOOD})
  end
elseif kind == 'unban' then
  redis.call('HDEL', key, 'banned', 'life_before_ban')
  if life then redis.call('EXPIRE', key, life) end
elseif kind == 'sign_out' then
  for _, field in ipairs(redis.call('HKEYS', key)) do
    if field == detail or (detail == '' and string.sub(field, 1, 5) == 'pass:') then
      redis.call('HDEL', key, field)
    end
  end
else
  redis.call('DEL', key)
  redis.call('HSET', key, 'version', {PLAYER_VERSION}, 'deleted', now, 'revision', revision)
  keep(key, {CHORE_SECONDS})
end
-- Not due at once: whoever made the change usually applies it first.
redis.call('ZADD', due, now + {LEASE_MS // 3}, work)
keep(due, {CHORE_SECONDS})
redis.call('ZREMRANGEBYSCORE', changed, '-inf', now - {MARK_SECONDS * 1000})
redis.call('ZADD', changed, now, player)
keep(changed, {MARK_SECONDS})
return 1
""")

_APPLIED = Script("""
local key, due, work, revision = unpack(ARGV)
if (redis.call('HGET', key, 'revision') or '0') ~= revision then return end
redis.call('ZREM', due, work)
if redis.call('HEXISTS', key, 'deleted') == 1 then redis.call('DEL', key) end
""")

_CHANGED = Script(f"""{lua.NOW}
local players, since = {{}}, (tonumber(ARGV[1]) or now) - ARGV[2]
for i = 3, #ARGV do
  for _, player in ipairs(redis.call('ZRANGEBYSCORE', ARGV[i], since, '+inf')) do
    players[#players + 1] = player
  end
end
return {{now, players}}
""")


async def change(store: Store, player: str, kind: Kind, detail: str = "") -> bool:
    """`detail` is the new name, or the field of the pass to end (by default, all of them).

    False if there is no such player, or if the deletion of a banned user was asked for.
    """
    shard = shard_of(player)
    places = keys.player(player), keys.due(shard), keys.changed_players(shard)
    work = chore(APPLY_CHANGE, player)
    return bool(await store.run(shard, _CHANGE, *places, player, work, kind, detail, durable=True))


async def change_applied(store: Store, stored: StoredPlayer) -> None:
    """End the chore, unless the player has changed again since `stored` was read."""
    player, shard = stored.player, shard_of(stored.player)
    work = chore(APPLY_CHANGE, player)
    await store.run(shard, _APPLIED, keys.player(player), keys.due(shard), work, stored.revision)


async def changed_since(store: Store, group: Group, since: int | None, overlap: int) -> tuple[int, list[str]]:
    """Redis's time, which is the next call's `since`, and who changed from `overlap` before `since`."""
    now, players = await store.run(
        group[0], _CHANGED, since or "", overlap, *map(keys.changed_players, group)
    )
    return now, [player.decode() for player in players]
