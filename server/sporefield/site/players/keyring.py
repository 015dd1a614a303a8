"""The keys that a node trusts now. When they cannot be read, it goes on with those that it had."""

import asyncio
import logging
import time
from collections.abc import Iterable

import jwt
from jwt.utils import base64url_encode

from sporefield.config import Config
from sporefield.service import metrics
from sporefield.service.tasks import Tasks
from sporefield.site.feature import Feature, Routine
from sporefield.site.players.key_set import UnreadableKeys
from sporefield.site.players.key_sources import is_url, load_keys

log = logging.getLogger(__name__)

REFRESH_SECONDS = 60
"""So a key that the key server has withdrawn works for this long at most."""
EXTRA_FETCHES = 3
EXTRA_FETCH_SECONDS = 5
"""Tokens that no known key has signed may cause a few fetches at once, and then one in each such time."""


class Keyring(Feature):
    def __init__(self, config: Config, tasks: Tasks) -> None:
        self._place, self._tasks = config.jwt_keys or "", tasks
        self.keys: list[jwt.PyJWK] | None = None
        """None until they have been read once."""
        self.trouble: str | None = None
        """Why the last reading failed, if it did."""
        self._unusable: list[int] = []
        self._reading: asyncio.Task[None] | None = None
        self._fetches_paid_at = 0.0
        if config.jwt_secret:
            secret = base64url_encode(config.jwt_secret.encode(errors="surrogateescape")).decode()
            self.keys = [jwt.PyJWK({"kty": "oct", "alg": "HS256", "k": secret})]

    def start(self) -> None:
        """It does not wait, so that a node starts while the key server is down."""
        if self._place:
            self._tasks.spawn(self._read())

    def routines(self) -> Iterable[Routine]:
        return [Routine(REFRESH_SECONDS, self._read)] if self._place else []

    async def before_sign_in(self) -> None:
        if self._place and not is_url(self._place):
            await self._read()

    async def look_for_new_keys(self) -> None:
        if not is_url(self._place):
            return
        if self._reading is None:
            now = time.monotonic()
            paid_at = max(self._fetches_paid_at, now) + EXTRA_FETCH_SECONDS
            if paid_at > now + EXTRA_FETCHES * EXTRA_FETCH_SECONDS:
                return
            self._fetches_paid_at = paid_at
        await self._read()

    async def _read(self) -> None:
        """All who ask at one time share one reading."""
        self._reading = self._reading or self._tasks.spawn(self._replace_keys())
        await asyncio.shield(self._reading)

    async def _replace_keys(self) -> None:
        try:
            self.keys, unusable = await load_keys(self._place)
        except UnreadableKeys as error:
            self._report(str(error))
        else:
            if unusable and unusable != self._unusable:
                log.warning(
                    "--jwt-keys has keys that are damaged, weak or unknown", extra={"places": unusable}
                )
            self._unusable = unusable
            self._report(None if self.keys else "has no key that can check a signature")
        finally:
            self._reading = None

    def _report(self, trouble: str | None) -> None:
        if trouble:
            metrics.key_failures.inc()
        if trouble and trouble != self.trouble:
            log.warning("--jwt-keys is not usable", extra={"cause": trouble, "kept": len(self.keys or ())})
        elif self.trouble and not trouble:
            log.info("--jwt-keys is usable again")
        self.trouble = trouble
