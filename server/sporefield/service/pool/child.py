"""The node's end of one process of a pool."""

import asyncio
import os
import pickle
import signal
import socket
import subprocess
import sys
import warnings
from contextlib import suppress
from typing import Any

from sporefield.room import catalog
from sporefield.service.pool import process

REAP_SECONDS = 0.005


class Child:
    """Not one of asyncio's subprocesses, which cannot be forked, and which need a thread or a signal each."""

    def __init__(self, niceness: int) -> None:
        self._socket, far_end = socket.socketpair()
        self._socket.setblocking(False)
        self._program: subprocess.Popen[bytes] | None = None
        try:
            with far_end:
                self._pid = (
                    _fork(far_end, niceness) if catalog.current().given else self._run(far_end, niceness)
                )
        except OSError:
            self._socket.close()
            raise

    def _run(self, far_end: socket.socket, niceness: int) -> int:
        command = [sys.executable, "-P", "-m", process.__name__, str(niceness), *catalog.game_ids()]
        self._program = subprocess.Popen(command, stdin=far_end.fileno(), stdout=2)
        return self._program.pid

    async def ask(self, data: bytes) -> tuple[str, Any]:
        await asyncio.get_running_loop().sock_sendall(self._socket, len(data).to_bytes(4, "big") + data)
        return await self.receive()

    async def receive(self) -> tuple[str, Any]:
        outcome: tuple[str, Any] = pickle.loads(await self._read(int.from_bytes(await self._read(4), "big")))
        return outcome

    async def _read(self, size: int) -> memoryview:
        data, done = memoryview(bytearray(size)), 0
        while done < size:
            if not (count := await asyncio.get_running_loop().sock_recv_into(self._socket, data[done:])):
                raise EOFError
            done += count
        return data

    def hurry(self) -> None:
        self._signal(process.HURRY)

    async def end(self) -> None:
        """It waits until the process has gone, even if it is cancelled meanwhile."""
        self._signal(signal.SIGKILL)
        self._socket.close()
        cancelled = None
        while not self._reaped():
            try:
                await asyncio.sleep(REAP_SECONDS)
            except asyncio.CancelledError as error:
                cancelled = error
        if cancelled is not None:
            raise cancelled

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._pid, number)

    def _reaped(self) -> bool:
        if self._program is not None:
            return self._program.poll() is not None
        try:
            return os.waitpid(self._pid, os.WNOHANG)[0] != 0
        except ChildProcessError:  # The program that runs this node reaps all its children.
            return True


def _fork(far_end: socket.socket, niceness: int) -> int:
    """Only a copy of this process has a game that is not installed: its classes and closures do not pickle.

    Python warns that the copy may wait for a lock that another thread held. If so, the pool kills it as hung.
    """
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        pid = os.fork()
    if pid == 0:
        process.work_as_copy(far_end.fileno(), niceness)
    return pid
