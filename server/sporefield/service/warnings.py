"""Warnings that anyone on the network can cause, and so must not be able to flood the log with."""

import logging
import time

REPEAT_SECONDS = 60


class RareWarning:
    def __init__(self, log: logging.Logger, message: str) -> None:
        self._log, self._message = log, message
        self._quiet_until: dict[str, float] = {}

    def give(self, cause: str) -> None:
        """`cause` is one of a few fixed sentences, and holds nothing that was sent."""
        if (now := time.monotonic()) >= self._quiet_until.get(cause, 0):
            self._quiet_until[cause] = now + REPEAT_SECONDS
            self._log.warning(self._message, extra={"cause": cause})
