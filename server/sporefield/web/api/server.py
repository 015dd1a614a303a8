"""Serves the API on a socket, in the node's event loop."""

import asyncio
import logging
import socket

from aiohttp import web

from sporefield.site.backend.desk import Desk
from sporefield.web.api.errors import Connection
from sporefield.web.api.routes import Routes

log = logging.getLogger(__name__)

IDLE_SECONDS = 75
"""A connection that sends no whole request for this long is closed."""
FAREWELL_SECONDS = 1

# The library's lines quote what it could not parse. Ours are logged by `Connection`.
_UNHEARD = logging.Logger("api", logging.CRITICAL)


class Api:
    def __init__(self, desk: Desk, key: str | None) -> None:
        """Raises `StartupError` if the key is missing or unfit."""
        application = Routes(desk, key).application()
        self._runner = web.AppRunner(application, shutdown_timeout=FAREWELL_SECONDS)
        self._listening: asyncio.Server | None = None

    async def start(self, listener: socket.socket) -> None:
        await self._runner.setup()
        loop, server = asyncio.get_running_loop(), self._runner.server
        assert server is not None

        def connection() -> Connection:
            return Connection(
                server,
                loop=loop,
                keepalive_timeout=IDLE_SECONDS,
                logger=_UNHEARD,
                access_log=_UNHEARD,
                auto_decompress=False,
            )

        self._listening = await loop.create_server(connection, sock=listener)
        host, port = listener.getsockname()[:2]
        log.info("serving the API", extra={"host": host, "port": port})

    async def stop(self) -> None:
        """Requests in hand get a moment to finish. It is safe to call at any time."""
        if self._listening is not None:
            self._listening.close()
            self._listening = None
            await self._runner.cleanup()
