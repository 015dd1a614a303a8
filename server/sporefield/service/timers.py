"""Timers that end with their node, where the event loop outlives it."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from weakref import WeakSet

_pending: ContextVar[WeakSet[asyncio.TimerHandle] | None] = ContextVar("timers", default=None)


def call_later(seconds: float, callback: Callable[..., object], *args: object) -> asyncio.TimerHandle:
    timer = asyncio.get_running_loop().call_later(seconds, callback, *args)
    if (pending := _pending.get()) is not None:
        pending.add(timer)
    return timer


@contextmanager
def cancelled_at_end() -> Iterator[None]:
    """Every timer that is set from this block, or from a task or callback that begins in it."""
    pending = WeakSet[asyncio.TimerHandle]()
    token = _pending.set(pending)
    try:
        yield
    finally:
        _pending.reset(token)
        for timer in list(pending):
            timer.cancel()
