"""The command's hold on one node's process."""

import asyncio
import os
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from typing import IO, Self

from sporefield.dev import messages
from sporefield.dev.messages import Message, Report

STACK_SECONDS = 0.3
"""For a process to write down where it is."""


class Ended(Exception):
    pass


class NodeProcess:
    def __init__(
        self,
        process: asyncio.subprocess.Process,
        channel: tuple[asyncio.StreamReader, asyncio.StreamWriter],
        stacks: IO[bytes],
    ) -> None:
        self._process, (self._reader, self._writer), self._stacks = process, channel, stacks

    @classmethod
    async def start(cls) -> Self:
        ours, theirs = socket.socketpair()
        stacks = tempfile.TemporaryFile()  # noqa: SIM115 (`end` closes it)
        with theirs:
            passed = theirs.fileno(), stacks.fileno()
            # -P, because a file of the author's such as random.py must not stand in for the server's own.
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-u", "-m", f"{__package__}.node", *map(str, passed)),
                stdin=asyncio.subprocess.DEVNULL,
                pass_fds=passed,
                start_new_session=True,
            )
        return cls(process, await asyncio.open_connection(sock=ours), stacks)

    def send(self, message: Message) -> None:
        if not self._writer.is_closing():
            self._writer.write(messages.pack(message))

    async def receive(self) -> Report:
        """Raises `Ended`."""
        try:
            report: Report = await messages.read(self._reader, Report)
        except (asyncio.IncompleteReadError, ConnectionError):
            status = await self._process.wait()
            raise Ended(signal.strsignal(-status) if status < 0 else f"Exit status {status}") from None
        return report

    async def stack(self) -> str:
        """Where it is just now, also in a call that Python cannot interrupt."""
        with suppress(ProcessLookupError):
            self._process.send_signal(signal.SIGUSR1)
        await asyncio.sleep(STACK_SECONDS)
        self._stacks.seek(0)
        lines = self._stacks.read().decode(errors="replace").splitlines()
        own = [number for number, line in enumerate(lines, 1) if f'"{os.getcwd()}/' in line]
        return "\n".join(line for line in lines[: max(own, default=None)] if "<frozen " not in line)

    async def end(self) -> None:
        """A node may be killed at any moment. Its players then stay online until they reach the next one."""
        if not self._stacks.closed:  # Only once: by the next time, its number may be another's.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._writer.close()
        self._stacks.close()
        await self._process.wait()
