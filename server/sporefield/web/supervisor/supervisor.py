"""`serve --workers N`: nodes on one port, under a parent that replaces them and joins their metrics."""

import logging
import math
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from sporefield.config import Config
from sporefield.store.errors import StartupError
from sporefield.web.ports import Ports
from sporefield.web.process import stop_signals
from sporefield.web.supervisor.metrics import cumulative, merge
from sporefield.web.supervisor.worker import Worker

log = logging.getLogger(__name__)

TICK_SECONDS = 0.05
METRICS_SECONDS = 1.0
"""Metrics are also fetched this often, so a killed worker takes no more counting than that with it."""
ANSWER_SECONDS = 3.0
STEADY_SECONDS = 10.0
"""A worker that dies younger than this is replaced after a pause, which doubles each time up to this."""
FIRST_PAUSE_SECONDS = 0.25
STOP_SECONDS = 30.0
LATE_SECONDS = 3.0
"""A worker whose event loop is this late with an answer does not count as serving."""
HUNG_SECONDS = 10.0
"""One that is this late is killed. A busy loop answers within a turn, however much work is waiting."""
START_SECONDS = 60.0
LONGEST_TICK_SECONDS = 0.5
"""Time in which the parent stood still itself, as on a suspended machine, counts against no worker."""


@dataclass
class _Slot:
    worker: Worker | None = None
    pause: float = 0.0
    due: float = 0.0


class Supervisor(Collector):
    """The parent process. A worker, here, is a child process that runs a whole node."""

    def __init__(self, config: Config, count: int) -> None:
        self._config = replace(config, ai_workers=math.ceil(config.ai_workers / count))
        self._slots = [_Slot() for _ in range(count)]
        self._counts_of_dead: list[Metric] = []
        self._restarts = self._hangs = 0
        self._stop_by: float | None = None
        # A scrape, in its own thread, must count a dying worker either as alive or as dead.
        self._retiring = threading.Lock()

    def run(self, ports: Ports, on_ready: Callable[[], None]) -> None:
        """Serve until a signal, which each worker gets too. Raises `StartupError` if one cannot start."""
        with ExitStack() as stack:
            for number in stop_signals():
                stack.callback(signal.signal, number, signal.signal(number, self._stop))
            ports = ports._replace(site=stack.enter_context(_reserve_port(ports.site)))
            stack.callback(self._close)
            for slot in self._slots:
                self._start(slot, ports)
            if self._await_start():
                on_ready()
            self._supervise(ports)

    def collect(self) -> list[Metric]:
        deadline = time.monotonic() + ANSWER_SECONDS
        for worker in self._ask_for_metrics():
            worker.answered.wait(deadline - time.monotonic())
        with self._retiring:
            workers = self._workers()
            families = [*self._counts_of_dead, *(family for worker in workers for family in worker.metrics)]
        late = sum(worker.ready and worker.silence > LATE_SECONDS for worker in workers)
        serving = sum(worker.ready for worker in workers) - late
        if late:  # Its own last word was that it is ready.
            families.append(GaugeMetricFamily("sporefield_ready", "1 while /readyz answers 200.", 0))
        return [
            *merge(families),
            GaugeMetricFamily("sporefield_workers", "Workers that are serving.", serving),
            CounterMetricFamily("sporefield_worker_restarts", "Workers that died or hung.", self._restarts),
            CounterMetricFamily("sporefield_worker_hangs", "Workers that were killed as hung.", self._hangs),
        ]

    def _workers(self) -> list[Worker]:
        return [worker for slot in self._slots if (worker := slot.worker)]

    def _ask_for_metrics(self) -> list[Worker]:
        with self._retiring:
            workers = self._workers()
            for worker in workers:
                worker.ask_for_metrics()
        return workers

    def _start(self, slot: _Slot, ports: Ports) -> None:
        try:
            with _socket_for_worker(ports.site) as listener:
                slot.worker = Worker(self._config, ports._replace(site=listener))
        except OSError as error:
            raise StartupError(f"Cannot start a worker: {error.strerror}.") from None

    def _await_start(self) -> bool:
        while self._stop_by is None:
            if all(worker.ready for worker in self._workers()):
                return True
            for slot in self._slots:
                if (worker := slot.worker) and worker.process.poll() is not None and self._stop_by is None:
                    self._retire(slot, worker)
                    raise worker.failure or StartupError(f"A worker {_how_it_ended(worker)} while starting.")
            self._tick()
        return False

    def _supervise(self, ports: Ports) -> None:
        metrics_due = 0.0
        while self._stop_by is None:
            for slot in self._slots:
                self._replace_if_dead(slot, ports)
            if self._config.metrics_port is not None and time.monotonic() >= metrics_due:
                metrics_due = time.monotonic() + METRICS_SECONDS
                self._ask_for_metrics()
            self._tick()
        # One that has only just been started may have missed the signal, and has no client yet.
        while any(worker.ready and worker.process.poll() is None for worker in self._workers()):
            if time.monotonic() > self._stop_by:
                log.error("a worker did not stop in time, and is killed")
                return
            self._tick()

    def _tick(self) -> None:
        """Let a moment pass, and kill any worker that has been silent for too long."""
        before = time.monotonic()
        time.sleep(TICK_SECONDS)
        passed = min(time.monotonic() - before, LONGEST_TICK_SECONDS)
        for worker in self._workers():
            # Read first: a worker that turns ready in between still has the silence of its start.
            patience = HUNG_SECONDS if worker.ready else START_SECONDS
            worker.listen_for(passed)
            if worker.silence > patience / 2:
                worker.ask_for_stack()
            if worker.silence > patience and worker.failure is None:
                self._kill_as_hung(worker, patience)

    def _kill_as_hung(self, worker: Worker, patience: float) -> None:
        self._hangs += 1
        log.error("a worker hangs, and is killed", extra={"pid": worker.process.pid, "stack": worker.stack})
        worker.failure = StartupError(f"A worker hung: it gave no sign of life for {patience:g} s.")
        worker.process.kill()

    def _replace_if_dead(self, slot: _Slot, ports: Ports) -> None:
        now, worker = time.monotonic(), slot.worker
        if worker and worker.process.poll() is not None and self._stop_by is None:
            self._retire(slot, worker)
            self._restarts += 1
            steady = worker.ready and now - worker.started > STEADY_SECONDS
            self._replace_later(slot, str(worker.failure or f"It {_how_it_ended(worker)}."), steady)
        elif not worker and now >= slot.due:
            try:
                self._start(slot, ports)
            except StartupError as error:
                self._replace_later(slot, str(error), steady=False)

    def _replace_later(self, slot: _Slot, cause: str, steady: bool) -> None:
        slot.pause = 0.0 if steady else min(max(2 * slot.pause, FIRST_PAUSE_SECONDS), STEADY_SECONDS)
        slot.due = time.monotonic() + slot.pause
        log.error("replacing a worker", extra={"cause": cause, "pause": slot.pause})

    def _retire(self, slot: _Slot, worker: Worker) -> None:
        with self._retiring:
            worker.close()
            self._counts_of_dead = merge([*self._counts_of_dead, *cumulative(worker.metrics)])
            slot.worker = None

    def _stop(self, number: int, _: object) -> None:
        self._stop_by = self._stop_by or time.monotonic() + self._config.drain_seconds + STOP_SECONDS
        for worker in self._workers():
            worker.process.send_signal(number if worker.ready else signal.SIGKILL)

    def _close(self) -> None:
        for slot in self._slots:
            if slot.worker:
                self._retire(slot, slot.worker)


def _how_it_ended(worker: Worker) -> str:
    status = worker.process.returncode
    return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"


def _reserve_port(listener: socket.socket) -> socket.socket:
    """Linux deals connections evenly among sockets that share a port; one socket would favour one worker.

    `listener` has shown that no other server has the port. It gives way to a socket that only holds it.
    """
    if sys.platform != "linux":
        return listener
    holder = _sharing_socket(listener)
    address = listener.getsockname()
    listener.close()
    holder.bind(address)
    # Without this, a second server's first bind would succeed until one of our workers listens.
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)
    return holder


def _socket_for_worker(port: socket.socket) -> socket.socket:
    """It is dealt connections only once the worker listens, and no longer when the worker has died."""
    if sys.platform != "linux":
        return port.dup()
    listener = _sharing_socket(port)
    listener.bind(port.getsockname())
    return listener


def _sharing_socket(like: socket.socket) -> socket.socket:
    new = socket.socket(like.family)
    new.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    new.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    if like.family == socket.AF_INET6:
        only_ipv6 = like.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)
        new.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, only_ipv6)
    return new
