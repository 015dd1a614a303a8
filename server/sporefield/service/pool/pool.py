"""Processes for anything slower than a few milliseconds.

The standard library's pool can neither kill one hung process nor cut a running task short. This one does
both, so that ten rooms thinking at once each get a share of their second in place of a place in a queue.
"""

from __future__ import annotations

import asyncio
import logging
import math
import pickle
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from sporefield.service import timers
from sporefield.service.pool.child import Child
from sporefield.service.tasks import Tasks

log = logging.getLogger(__name__)

T = TypeVar("T")

QUEUED_PER_PROCESS = 16
LIVE_QUEUED_PER_PROCESS = 512
"""Of each function, so that no number of moves shuts out a hint."""
LEAST_SECONDS = 0.02
"""A live task gets this much, however many others wait."""
GRACE_SECONDS = 1.0
"""A task that overruns its time by this much is hung."""
START_SECONDS = 20.0

Reason = Literal["died", "hung", "overloaded", "error"]


class PoolFailure(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(eq=False)
class _Task:
    function: Callable[..., Any]
    args: tuple[object, ...]
    seconds: float
    grace: float
    due: float
    result: asyncio.Future[Any]
    asked_at: float = field(default_factory=time.monotonic)

    def fail(self, error: Exception) -> None:
        if not self.result.done():
            self.result.set_exception(error)


class Pool:
    """Its processes start when first needed, at a lower priority than the node.

    In a `live` pool a task is hurried when others wait, so that each can start within its own seconds.
    """

    def __init__(self, tasks: Tasks, size: int, live: bool) -> None:
        self._tasks, self._size, self._live = tasks, size, live
        self._queue: deque[_Task] = deque()
        self._arrival = asyncio.Event()
        self._started = self._idle = 0
        self._running: dict[Child, tuple[_Task, float]] = {}
        self._sharing: asyncio.TimerHandle | None = None

    async def run(
        self,
        function: Callable[..., T],
        *args: object,
        seconds: float,
        grace: float = GRACE_SECONDS,
        patience: float = math.inf,
    ) -> T:
        """Calls the module-level `function(*args, budget)`. Raises `PoolFailure` or its `Refused`.

        After `patience` seconds its budget ends or, if it still waits for a process, it fails as overloaded.
        """
        if self._is_full(function):
            raise PoolFailure("overloaded")
        loop = asyncio.get_running_loop()
        task = _Task(function, args, seconds, grace, time.monotonic() + patience, loop.create_future())
        self._queue.append(task)
        self._arrival.set()
        self._hire()
        self._share_time()
        try:
            await asyncio.wait([task.result], timeout=None if math.isinf(patience) else patience)
            if not task.result.done() and task in self._queue:
                raise PoolFailure("overloaded")
            result: T = await task.result
            return result
        finally:
            if task.result.cancel() and task in self._queue:
                self._queue.remove(task)

    def _is_full(self, function: Callable[..., object]) -> bool:
        if not self._live:
            return len(self._queue) >= QUEUED_PER_PROCESS * self._size
        return sum(task.function is function for task in self._queue) >= LIVE_QUEUED_PER_PROCESS * self._size

    def _hire(self) -> None:
        if len(self._queue) > self._idle and self._started < self._size:
            self._started += 1
            self._idle += 1
            self._tasks.spawn(self._employ())

    async def _employ(self) -> None:
        process = None
        try:
            process = Child(niceness=5 if self._live else 19)
            async with asyncio.timeout(START_SECONDS):
                await process.receive()
        except (OSError, EOFError) as error:
            log.error("a worker process did not start: %s", type(error).__name__)
            while self._queue:
                self._queue.popleft().fail(PoolFailure("died"))
        else:
            while await self._work(process, await self._next_task()):
                pass
        finally:
            self._started -= 1
            self._idle -= 1
            if process is not None:
                await process.end()
        self._hire()

    async def _next_task(self) -> _Task:
        while not self._queue:
            self._arrival.clear()
            await self._arrival.wait()
        return self._queue.popleft()

    async def _work(self, process: Child, task: _Task) -> bool:
        """False if the process is no longer fit for work."""
        now = time.monotonic()
        seconds = min(task.seconds, max(LEAST_SECONDS, task.due - now))
        # A background process runs only when the cores are free, so it may be slow without being hung.
        limit = seconds + task.grace if self._live else 4 * seconds + 30
        data = pickle.dumps((task.function, task.args, seconds, limit))
        self._idle -= 1
        self._running[process] = task, now
        self._share_time()
        try:
            async with asyncio.timeout(limit):
                outcome, value = await process.ask(data)
        except (OSError, EOFError, RuntimeError) as error:
            reason: Reason = "hung" if isinstance(error, TimeoutError) else "died"
            log.warning("a worker process %s, and is replaced", reason)
            task.fail(PoolFailure(reason))
            return False
        finally:
            self._idle += 1
            self._running.pop(process, None)
        if outcome == "error":
            log.error("a worker's task failed\n%s", value)
            task.fail(PoolFailure("error"))
        elif outcome == "refused":
            task.fail(value)
        elif not task.result.done():
            task.result.set_result(value)
        return True

    def _share_time(self) -> None:
        """Hurry each running task that has had its share of the time that the waiting ones have left."""
        if self._sharing is not None:
            self._sharing.cancel()
        if not self._live or not self._queue or not self._running:
            return
        now, rounds = time.monotonic(), 1 + -(-len(self._queue) // self._size)
        last_chance = min(task.asked_at + task.seconds for task in self._queue)
        for process, (_, started) in list(self._running.items()):
            if now - started >= max(LEAST_SECONDS, (last_chance - started) / rounds):
                del self._running[process]
                process.hurry()
        self._sharing = timers.call_later(LEAST_SECONDS / 3, self._share_time)
