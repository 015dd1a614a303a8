"""One worker of `serve --workers`: a whole node in a child process, and both ends of the pipe to it."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe

from prometheus_client import REGISTRY, Metric

from sporefield.config import Config
from sporefield.store.errors import StartupError
from sporefield.web.ports import Ports
from sporefield.web.process import run_node

PING_SECONDS = 0.5

# The parent's questions. The worker answers with a ping, a list of metrics or a tuple of lines.
_PING, _METRICS, _STACK = "ping", "metrics", "stack"
_READY = "ready"
_STACK_LINES = 8


class Worker:
    """The parent's end. A worker says once that it is ready, and from then on answers questions."""

    def __init__(self, config: Config, ports: Ports) -> None:
        self.started = time.monotonic()
        self.ready = False
        self.failure: StartupError | None = None
        self.metrics: list[Metric] = []
        self.answered = threading.Event()
        self.answered.set()
        self.silence = 0.0
        """Seconds for which its event loop has owed an answer, or for which it has been starting."""
        self.stack: tuple[str, ...] = ()
        """Where its event loop stood when it was last asked, innermost call last."""
        self._pinged_at = 0.0
        self._ping_owed = self._stack_asked = False
        self._sending = threading.Lock()
        self._pipe, far_end = Pipe()
        with far_end:
            files = [far_end.fileno(), *(port.fileno() for port in ports if port is not None)]
            # In a session of its own, a worker gets each signal once: from the parent, not the terminal.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *map(str, files)],
                stdin=subprocess.DEVNULL,
                pass_fds=files,
                start_new_session=True,
            )
            # Not among the arguments, which every user can read: it holds secrets.
            self._pipe.send(config)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def ask_for_metrics(self) -> None:
        # One question at a time, so that a frozen worker's pipe never fills.
        if self.ready and self.answered.is_set() and self._reader.is_alive():
            self.answered.clear()
            self._ask(_METRICS)

    def listen_for(self, seconds: float) -> None:
        """Count that much time as passed, and ping the worker if a ping is due."""
        if self._ping_owed or not self.ready:
            self.silence += seconds
            return
        self.silence, self.stack, self._stack_asked = 0.0, (), False
        if time.monotonic() - self._pinged_at >= PING_SECONDS:
            self._pinged_at, self._ping_owed = time.monotonic(), True
            self._ask(_PING)

    def ask_for_stack(self) -> None:
        """Once in each silence. A spinning worker can still answer this, from its other thread."""
        if not self._stack_asked:
            self._stack_asked = True
            self._ask(_STACK)

    def _ask(self, question: str) -> None:
        with self._sending, suppress(OSError):
            self._pipe.send(question)

    def close(self) -> None:
        """End it, with any processes of its own, and take in its last messages."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self._reader.join()
        self._pipe.close()

    def _read(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                message = self._pipe.recv()
                if isinstance(message, StartupError):
                    self.failure = message
                elif message == _READY:
                    self.ready = True
                elif message == _PING:
                    self._ping_owed = False
                elif isinstance(message, tuple):
                    self.stack = message
                else:
                    self.metrics = message
                    self.answered.set()
        self.answered.set()


def _work(pipe: Connection, ports: Ports) -> int:
    sending = threading.Lock()
    loop: asyncio.AbstractEventLoop

    def send(message: object) -> None:
        with sending, suppress(OSError):
            pipe.send(message)

    def on_ready() -> None:
        nonlocal loop
        loop = asyncio.get_running_loop()
        send(_READY)

    def answer_parent() -> None:
        with suppress(EOFError, OSError):
            while True:
                question = pipe.recv()
                if question == _PING:
                    # The loop itself answers, and needs no Redis for it. It is closed only on the way out.
                    with suppress(RuntimeError):
                        loop.call_soon_threadsafe(send, _PING)
                else:
                    send(_main_stack() if question == _STACK else list(REGISTRY.collect()))
        # The parent has been killed. A crash loses nothing, and frees the port at once for its successor.
        os.killpg(0, signal.SIGKILL)

    config = pipe.recv()
    threading.Thread(target=answer_parent, daemon=True).start()
    try:
        run_node(config, ports, on_ready)
    except StartupError as error:
        send(error)
        return 1
    return 0


def _main_stack() -> tuple[str, ...]:
    frame = sys._current_frames()[threading.main_thread().ident or 0]
    calls = traceback.extract_stack(frame, _STACK_LINES)
    return tuple(f"{call.filename}:{call.lineno} in {call.name}" for call in calls)


if __name__ == "__main__":
    _files = [int(argument) for argument in sys.argv[1:]]
    for _file in _files:
        os.set_inheritable(_file, False)
    sys.exit(_work(Connection(_files[0]), Ports(*(socket.socket(fileno=file) for file in _files[1:]))))
