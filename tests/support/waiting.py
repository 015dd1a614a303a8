"""Wait for a condition, never for a length of time."""

import asyncio
import inspect
import time

# Generous, because it only ever runs out when a test fails.
PATIENCE = 60


def wait_until(condition, what="the condition", *, timeout=PATIENCE, interval=0.02):
    """Call `condition` until it gives something true, and return that."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        _check(deadline, timeout, what)
        time.sleep(interval)
    return value


async def async_wait_until(condition, what="the condition", *, timeout=PATIENCE, interval=0.02):  # noqa: ASYNC109
    """The same, leaving the event loop free. `condition` may be a coroutine function."""
    deadline = time.monotonic() + timeout
    while True:
        value = condition()
        if inspect.isawaitable(value):
            value = await value
        if value:
            return value
        _check(deadline, timeout, what)
        await asyncio.sleep(interval)


def _check(deadline, timeout, what):
    if time.monotonic() > deadline:
        raise AssertionError(f"Waited {timeout} s in vain for {what}.")
