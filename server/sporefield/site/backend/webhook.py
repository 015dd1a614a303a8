"""Sends each match's result to the operator's receiver. It shares no queue with rooms or chores."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from random import SystemRandom

import msgspec

from sporefield.config import DAY, Config
from sporefield.engine import Refused
from sporefield.room.ids import shard_of
from sporefield.service import metrics
from sporefield.service.clock import now_ms
from sporefield.service.monitor import Monitor
from sporefield.service.tasks import Tasks
from sporefield.site.backend.receiver import Failure, Receiver
from sporefield.site.backend.result import result_of
from sporefield.site.feature import Feature, Routine
from sporefield.site.players.accounts import Accounts
from sporefield.store.client.store import Group, Store, those_that_answer
from sporefield.store.errors import StoreError
from sporefield.store.site import webhooks
from sporefield.store.site.webhooks import Delivery

log = logging.getLogger(__name__)

POLL_SECONDS = 0.25
TIDY_SECONDS = 1
MOST_AT_ONCE = 32
FIRST_PAUSE_SECONDS = 1
LONGEST_PAUSE_SECONDS = 600
GIVE_UP_SECONDS = DAY
WARNING_MS = 60_000
"""A receiver that is down fails every attempt, so only one failure in this time is logged."""

_random = SystemRandom()


def pause_ms(failures: int, retry_after: int) -> int:
    """It doubles with each failure. The jitter spreads out deliveries that failed together."""
    doubled = FIRST_PAUSE_SECONDS * 2 ** (failures - 1)
    return round(min(max(doubled, retry_after), LONGEST_PAUSE_SECONDS) * _random.uniform(1000, 1200))


class Webhook(Feature):
    def __init__(
        self, store: Store, accounts: Accounts, tasks: Tasks, monitor: Monitor, config: Config
    ) -> None:
        """Raises `StartupError` for a bad URL or secret."""
        self._store, self._accounts, self._tasks, self._monitor = store, accounts, tasks, monitor
        self._receiver = Receiver(config.webhook or "", config.webhook_secret)
        self._sending: set[str] = set()
        self._quiet_until = 0

    def routines(self) -> Iterable[Routine]:
        polls = (Routine(POLL_SECONDS, partial(self._poll, group)) for group in self._store.groups)
        return [*polls, Routine(TIDY_SECONDS, self._tidy)]

    async def _poll(self, group: Group) -> None:
        """The groups poll side by side, so each has its own share of the places."""
        held = [replay for replay in self._sending if shard_of(replay) in group]
        free = 0 if self._monitor.draining else MOST_AT_ONCE // len(self._store.groups) - len(held)
        shards = _random.sample(group, len(group))
        for replay in await webhooks.claim(self._store, shards, now_ms(), free, held):
            if replay not in self._sending:
                self._sending.add(replay)
                self._tasks.spawn(self._deliver(replay))

    async def _deliver(self, replay: str) -> None:
        with suppress(StoreError, Refused):  # Its claim will lapse, and it will be tried again.
            try:
                delivery = await webhooks.read(self._store, replay)
                failure = delivery and await self._attempt(delivery)
            finally:
                self._sending.discard(replay)  # A later renewal would overwrite its next attempt's time.
            if delivery and failure:
                await self._try_later(delivery, failure)
            elif delivery:
                await webhooks.forget(self._store, replay)

    async def _attempt(self, delivery: Delivery) -> Failure | None:
        body = delivery.body
        if not delivery.attempts:
            body = await webhooks.fix_body(self._store, delivery.replay, body or await self._body(delivery))
        if body is None:
            return None
        failure = await self._receiver.post(f"msg_{delivery.replay}", body)
        metrics.webhook_attempts.labels("failed" if failure else "delivered").inc()
        return failure

    async def _body(self, delivery: Delivery) -> bytes:
        assert delivery.record is not None
        ended = datetime.fromtimestamp(delivery.record.ended / 1000, UTC)
        return msgspec.json.encode(
            {
                "type": "match.ended",
                "timestamp": ended.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
                "data": await result_of(self._accounts, delivery.record, delivery.room),
            }
        )

    async def _try_later(self, delivery: Delivery, failure: Failure) -> None:
        now, attempts = now_ms(), delivery.attempts + 1
        facts = {"replay": delivery.replay, "attempts": attempts, "cause": failure.cause}
        next_attempt: int | None = now + pause_ms(attempts, failure.retry_after)
        if now - (delivery.first or now) >= GIVE_UP_SECONDS * 1000:
            next_attempt = None
            log.error("the webhook gives up on a result; `sporefield webhooks` can resend it", extra=facts)
        elif now >= self._quiet_until:
            self._quiet_until = now + WARNING_MS
            log.warning("the webhook failed, and will try again", extra=facts)
        await webhooks.note_failure(self._store, delivery.replay, now, failure.cause, next_attempt)

    async def _tidy(self) -> None:
        store, now = self._store, now_ms()
        backlogs = await those_that_answer(webhooks.tidy(store, group, now) for group in store.groups)
        metrics.webhook_backlog.labels("waiting").set(sum(one.waiting for one in backlogs))
        metrics.webhook_backlog.labels("given_up").set(sum(one.given_up for one in backlogs))
        metrics.webhook_oldest.set(max(one.oldest_ms for one in backlogs) / 1000)
        if dropped := sum(one.dropped for one in backlogs):
            metrics.webhook_dropped.inc(dropped)
            log.error("the webhook's backlog has dropped its oldest results", extra={"results": dropped})
