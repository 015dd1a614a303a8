"""The webhook in a chaos run: a receiver that often fails, and the rule that every ended match reaches it."""

import asyncio
import json
import time
import zlib

import msgspec
from standardwebhooks.webhooks import Webhook, WebhookVerificationError

from sporefield.room.tape import MatchRecord
from sporefield.store import keys
from tests.faults.chaos.checker import MISREPORTED, UNDELIVERED, Finding
from tests.support.back_end import WEBHOOK_SECRET, Receiver

LAST_DELIVERY_SECONDS = 90
"""After the last match. A result that takes longer is reported as not delivered."""


class FlakyReceiver(Receiver):
    """It fails half of all first attempts, with an error or by hanging up, and any that is badly signed."""

    def __init__(self):
        super().__init__(self._answer)
        self._seen = set()

    def _answer(self, handler):
        try:
            Webhook(WEBHOOK_SECRET).verify(handler.body, dict(handler.headers))
        except WebhookVerificationError:  # As when a node's clock has stepped.
            return 400
        name = handler.headers["webhook-id"]
        if name in self._seen:
            return 204
        self._seen.add(name)
        return (204, 204, 500, None)[zlib.crc32(name.encode()) % 4]


def ended_matches(redis):
    stored = (redis.get(key) for key in redis.scan_iter("*:match:*", count=1000))
    return [msgspec.msgpack.decode(record, type=MatchRecord) for record in stored]


def check_results(receiver, redis, *, may_wait):
    """With `may_wait`, a result that is still in the backlog is not yet a finding."""
    # In this order, because a match ends, is then posted, and only then leaves the backlog.
    heard_of = {post.id for post in receiver.posts}
    records = ended_matches(redis)
    waiting = {one.replay for one in records if may_wait and redis.exists(keys.delivery(one.replay))}
    findings = [
        Finding(MISREPORTED, None, f"{name} is of no ended match")
        for name in heard_of - {f"msg_{record.replay}" for record in records}
    ]
    for record in records:
        posts = receiver.posts_of(record.replay)
        if record.replay not in waiting and not any(post.status == 204 for post in posts):
            findings.append(
                Finding(UNDELIVERED, record.room, f"{record.replay}, after {len(posts)} attempts")
            )
        if len({post.body for post in posts}) > 1:
            findings.append(Finding(MISREPORTED, record.room, "its attempts had different bodies"))
        elif posts and not _tells_of(record, json.loads(posts[0].body)["data"]):
            findings.append(Finding(MISREPORTED, record.room, "the body differs from the stored result"))
    return findings


async def check_last_results(receiver, redis):
    deadline = time.monotonic() + LAST_DELIVERY_SECONDS
    while time.monotonic() < deadline and any(redis.scan_iter("*:delivery:*", count=1000)):  # noqa: ASYNC110
        await asyncio.sleep(0.5)
    return check_results(receiver, redis, may_wait=False)


def _tells_of(record, data):
    return all(data[name] == getattr(record, name) for name in ("room", "game", "ended", "winners", "reason"))
