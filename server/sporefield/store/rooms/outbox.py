"""What a commit writes for the webhook. `store/site/webhooks.py` takes it from there."""

from sporefield.room.ids import shard_of
from sporefield.store import keys
from sporefield.store.client.connection import Command

DELIVERY_VERSION = 1
KEPT_SECONDS = 7 * 86_400
"""How long a result that could not be delivered is kept."""
WATCH_MS = 10_000
"""How often a watched match is checked for an end that nobody reported."""


def watch_match(replay: str, room: str, now: int, lifetime: int) -> list[Command]:
    """A node without a webhook, such as one of an earlier release, may be the one to end this match."""
    watched = keys.watched_matches(shard_of(replay))
    return [("ZADD", watched, "NX", now + WATCH_MS, f"{replay}:{room}"), ("EXPIRE", watched, lifetime)]


def report_match(replay: str, room: str, record: bytes, now: int) -> list[Command]:
    """The delivery has its own copy of the record, because the site may keep matches for less time."""
    shard, delivery = shard_of(replay), keys.delivery(replay)
    backlog, due = keys.webhook_backlog(shard), keys.deliveries_due(shard)
    return [
        ("HSET", delivery, "version", DELIVERY_VERSION, "room", room, "record", record),
        ("ZADD", backlog, now, replay),
        ("ZADD", due, now, replay),
        ("ZREM", keys.watched_matches(shard), f"{replay}:{room}"),
        *(("EXPIRE", key, KEPT_SECONDS) for key in (delivery, backlog, due)),
    ]
