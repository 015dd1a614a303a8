"""Updates for many watchers: written seldom, and a few sockets at a time, so that players never wait."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from sporefield.service import timers

SHORTEST_WAIT_SECONDS = 0.015
WAIT_SECONDS_A_WATCHER = 0.0001
"""About ten times what a write to one socket costs, so a gallery takes at most a tenth of the node's time."""
WRITTEN_AT_ONCE = 16


class Recipient(Protocol):
    send: Callable[[bytes], None]


class Gallery:
    """Everyone in it gets the same messages, in order. Posting one costs the same however many they are."""

    def __init__(self) -> None:
        self._sent: dict[Recipient, int] = {}
        """For each, how many of all the messages so far it has had."""
        self._waiting: list[bytes] = []
        self._forgotten = 0
        """How many messages came before those that are waiting."""
        self._busy = False

    def add(self, recipient: Recipient) -> None:
        self._sent[recipient] = self._forgotten + len(self._waiting)

    def remove(self, recipient: Recipient) -> None:
        """It gets what it has not had yet."""
        self._serve(recipient)
        self._sent.pop(recipient, None)

    def post(self, message: bytes) -> None:
        if self._sent:
            self._waiting.append(message)
            self._plan()

    def _plan(self) -> None:
        if self._waiting and not self._busy:
            self._busy = True
            wait = max(SHORTEST_WAIT_SECONDS, len(self._sent) * WAIT_SECONDS_A_WATCHER)
            timers.call_later(wait, self._begin_round)

    def _begin_round(self) -> None:
        self._serve_some(list(self._sent), len(self._waiting))

    def _serve_some(self, rest: list[Recipient], covered: int) -> None:
        """Once the `rest` have been served, everyone has had the first `covered` of the waiting messages."""
        for _ in range(min(WRITTEN_AT_ONCE, len(rest))):
            self._serve(rest.pop())
        if rest:
            asyncio.get_running_loop().call_soon(self._serve_some, rest, covered)
            return
        del self._waiting[:covered]
        self._forgotten += covered
        self._busy = False
        self._plan()

    def _serve(self, recipient: Recipient) -> None:
        if (sent := self._sent.get(recipient)) is not None:
            self._sent[recipient] = self._forgotten + len(self._waiting)
            for message in self._waiting[sent - self._forgotten :]:
                recipient.send(message)
