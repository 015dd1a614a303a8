"""The quick match queues.

A node vouches for its own waiting players several times a second. A *pairing* is as many of them as the
game seats. Each has been vouched for since the last of them came, so nobody meets a player whose socket or
node was already gone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import msgpack

from sporefield.store import keys
from sporefield.store.client import lua
from sporefield.store.client.store import Script, Store
from sporefield.store.keys import QUEUE_SHARD

FRESH_MS = 1000
"""A player who has not been vouched for in this long is not paired."""
PLACE_SECONDS = 10
"""After this long, they have lost their place."""
PAIRING_SECONDS = 15
"""How long a pairing's room may still be opened."""
PAIRED_SECONDS = 3600
MOST_A_CALL = 250
"""Of tickets, and of withdrawals, so that no call keeps Redis from other work for long."""

StopReason = Literal["cancelled", "match"]

_EXCHANGE = Script(f"""{lua.KEEP}
local queue, seen, paired, pairing, stopped = unpack(ARGV, 1, 5)
local waiting, gone, codes, now_ms, seats = unpack(cmsgpack.unpack(ARGV[6]))
-- In microseconds, and later than every exchange before it, even if that node's time is a little ahead.
local latest = tonumber(redis.call('ZRANGE', seen, -1, -1, 'WITHSCORES')[2] or 0)
local now = math.max(now_ms * 1000, latest + 1)
local function remove(player)
  redis.call('ZREM', queue, player)
  redis.call('ZREM', seen, player)
end
local function room_of(ticket)
  local room = redis.call('GET', paired .. ticket[1])
  return room ~= ticket[2] and room
end

for _, player in ipairs(gone) do remove(player) end
for _, player in ipairs(redis.call('ZRANGEBYSCORE', seen, '-inf', now - {PLACE_SECONDS * 10**6})) do
  remove(player)
end
local found, stops, arrivals = {{}}, {{}}, 0
for i, ticket in ipairs(waiting) do
  if not ticket[3] then redis.call('DEL', stopped .. ticket[1]) end
  found[i], stops[i] = room_of(ticket), redis.call('GET', stopped .. ticket[1])
  if not found[i] and not stops[i] then
    arrivals = arrivals + redis.call('ZADD', queue, 'NX', now, ticket[1])
    redis.call('ZADD', seen, now, ticket[1])
  end
end

local line, unpaired, pairs_made = redis.call('ZRANGE', queue, 0, -1, 'WITHSCORES'), {{}}, 0
for i = 1, #line, 2 do
  local player, came = line[i], tonumber(line[i + 1])
  local vouched = tonumber(redis.call('ZSCORE', seen, player) or 0)
  if vouched >= now - {FRESH_MS * 1000} and pairs_made < #codes then
    local others = {{}}
    for at, other in ipairs(unpaired) do
      if other.vouched >= came then others[#others + 1] = at end
      if #others == seats - 1 then break end
    end
    if #others == seats - 1 then
      pairs_made = pairs_made + 1
      local code, group = codes[pairs_made], {{[seats] = player}}
      for n = #others, 1, -1 do group[n] = table.remove(unpaired, others[n]).player end
      for _, one in ipairs(group) do
        remove(one)
        redis.call('SET', paired .. one, code, 'EX', {PAIRED_SECONDS})
        redis.call('RPUSH', pairing .. code, one)
      end
      redis.call('EXPIRE', pairing .. code, {PAIRING_SECONDS})
    else
      unpaired[#unpaired + 1] = {{player = player, vouched = vouched}}
    end
  end
end
keep(queue, {PLACE_SECONDS})
keep(seen, {PLACE_SECONDS})

local rooms = {{}}
for i, ticket in ipairs(waiting) do rooms[i] = found[i] or room_of(ticket) end
return {{rooms, stops, pairs_made + (#unpaired >= seats and arrivals or 0)}}
""")

_STOP = Script(f"""
local player, reason, count = ARGV[1], ARGV[2], 0
for i = 3, #ARGV, 3 do
  if redis.call('ZREM', ARGV[i], player) == 1 then
    redis.call('ZREM', ARGV[i + 1], player)
    redis.call('SET', ARGV[i + 2], reason, 'EX', {PLACE_SECONDS})
    count = count + 1
  end
end
return count
""")


class Ticket(NamedTuple):
    player: str
    over: str
    """The room of their last pairing, if that is known to be over."""
    queued: bool
    """It has been in the queue, so a stop that is found now was meant for it."""


class Place(NamedTuple):
    since: int
    game: str


@dataclass(frozen=True)
class Exchange:
    rooms: list[str | None]
    """For each ticket, the room of a pairing that it has not yet put behind it."""
    stops: list[str | None]
    """For each ticket, why `stop` has ended it."""
    notify: bool
    """Other nodes may now have a player to vouch for or to tell."""


async def exchange(
    store: Store,
    game: str,
    tickets: Sequence[Ticket],
    gone: Sequence[str],
    codes: Sequence[str],
    now: int,
    seats: int = 2,
) -> Exchange:
    """Withdraw `gone`, vouch for `tickets`, and pair whoever can be, into rooms named by `codes`.

    Safe to repeat.
    """
    names = keys.queue(game), keys.queue_seen(game), keys.paired(game, ""), keys.pairing("")
    # Withdrawals go first, because a player may have left and come again.
    calls: list[tuple[Sequence[object], ...]] = [((), part, ()) for part in _parts(gone)]
    calls += [(part, (), rooms) for part, rooms in zip(_parts(tickets), _parts(codes), strict=True)]
    rooms, stops, notify = [], [], False
    for call in calls:
        found, stopped, news = await store.run(
            QUEUE_SHARD, _EXCHANGE, *names, keys.stopped(game, ""), msgpack.packb((*call, now, seats))
        )
        rooms += [room and room.decode() for room in found]
        stops += [stop and stop.decode() for stop in stopped]
        notify |= bool(news)
    return Exchange(rooms, stops, notify)


def _parts(items: Sequence[object]) -> list[Sequence[object]]:
    return [items[start : start + MOST_A_CALL] for start in range(0, len(items), MOST_A_CALL)]


async def stop(store: Store, player: str, games: Sequence[str], reason: StopReason) -> bool:
    """End the player's wait for these games, on whichever nodes it is. False if they were not waiting."""
    names = [key for g in games for key in (keys.queue(g), keys.queue_seen(g), keys.stopped(g, player))]
    return bool(await store.run(QUEUE_SHARD, _STOP, player, reason, *names))


async def place_of(store: Store, player: str, games: Sequence[str], now: int) -> Place | None:
    """The queue that the player entered last, of those in which they still have a place."""
    asked = [("ZSCORE", key, player) for game in games for key in (keys.queue(game), keys.queue_seen(game))]
    scores = await store.send(QUEUE_SHARD, asked)
    places = [
        Place(int(float(came)) // 1000, game)
        for game, came, seen in zip(games, scores[::2], scores[1::2], strict=True)
        if came and seen and float(seen) / 1000 > now - PLACE_SECONDS * 1000
    ]
    return max(places, default=None)


async def pairing(store: Store, code: str) -> list[str]:
    """The room's players, the longest waiting first; none once it is too late to open it."""
    return [player.decode() for player in await store.call(QUEUE_SHARD, "LRANGE", keys.pairing(code), 0, -1)]


async def forget(store: Store, game: str, player: str) -> None:
    await store.call(QUEUE_SHARD, "DEL", keys.paired(game, player))
