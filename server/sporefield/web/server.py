"""Listens, and drains."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sporefield.config import Config
from sporefield.protocol.messages import Close
from sporefield.room.catalog import known_games
from sporefield.room.ids import SHARDS, shard_of
from sporefield.service.session import Session
from sporefield.site.app import Site
from sporefield.web.connection import Connection
from sporefield.web.game_pages import GamePages
from sporefield.web.head import site_head
from sporefield.web.page import PACKAGED, Page
from sporefield.web.ports import BACKLOG, Ports
from sporefield.web.visitors import Visitors

HAND_OVER_SECONDS = 1.5
"""How long players stay online after a drain has closed their sockets, while they reach another node."""
MOVED_A_SECOND = 1000
"""About as many as another node can take in without keeping its own players waiting."""
LONGEST_MOVE_SECONDS = 5
MOVE_TICK_SECONDS = 0.05
CUT_OFF_SECONDS = 30.0
"""Without a shard for this long, a node sends that shard's clients away, in case other nodes can reach it."""


def read_pages(config: Config) -> tuple[Page, GamePages]:
    """It reads and compresses files, which takes too long for someone else's event loop."""
    built = Path(config.page) if config.page else PACKAGED
    game_pages = GamePages(known_games(), built)
    return Page(built, site_head(config, game_pages)), game_pages


class Server:
    def __init__(self, config: Config, page: Page, game_pages: GamePages) -> None:
        self.page, self.game_pages = page, game_pages
        self.visitors = Visitors(config.trusted_proxy, config.origin)
        self.site = Site(config, self.page.build)
        self.node = self.site.node
        self._drain_seconds = config.drain_seconds
        self.connections: set[Connection] = set()
        self._unflushed: list[Connection] = []
        self._stranded: set[int] = set()
        self._listening: asyncio.Server | None = None
        self._api = None
        if config.api_port is not None:
            from sporefield.web.api.server import Api  # Only such a site waits for aiohttp to load.

            self._api = Api(self.site.desk, config.api_key)

    async def start(self, ports: Ports) -> None:
        """If it fails, `stop` lets go of what it had begun."""
        self._loop = asyncio.get_running_loop()
        await self.site.start()
        self.node.tasks.every(1, self._give_up_if_cut_off)
        self._listening = await self._loop.create_server(
            lambda: Connection(self), sock=ports.site, backlog=BACKLOG
        )
        if self._api and ports.api:
            await self._api.start(ports.api)

    def flush_soon(self, connection: Connection) -> None:
        if not self._unflushed:
            self._loop.call_soon(self._flush)
        self._unflushed.append(connection)

    def _flush(self) -> None:
        connections, self._unflushed = self._unflushed, []
        for connection in connections:
            connection.flush()

    async def drain(self) -> None:
        """Turn not ready, wait for balancers to notice, and then send every client to another node."""
        self.node.drain()
        await asyncio.sleep(self._drain_seconds)
        sent = await self._send_clients_away("This node is restarting.")
        self._stop_listening()
        if sent:
            await asyncio.sleep(HAND_OVER_SECONDS)

    async def stop(self) -> None:
        self.node.drain()
        self._stop_listening()
        if self._api:
            await self._api.stop()
        with suppress(TimeoutError):  # Requests in hand get their replies, if Redis is quick about it.
            await asyncio.wait_for(self.node.rooms.finish_commits(), 0.5)
        for connection in list(self.connections):
            connection.close(Close.RESTART, "This node is restarting.")
        await asyncio.sleep(0.02)
        await self.node.stop()
        for connection in list(self.connections):
            connection.abort()
        while self.connections:  # noqa: ASYNC110 (each goes in the next turn of the loop)
            await asyncio.sleep(0)
        await self.node.tasks.close()  # Any that a last timer or departure has begun.

    def _stop_listening(self) -> None:
        if self._listening is not None:
            self._listening.close()

    async def _give_up_if_cut_off(self) -> None:
        stranded = self.node.monitor.stranded_shards(CUT_OFF_SECONDS)
        # Once an outage: whoever comes back has found no better node.
        newly, self._stranded = stranded - self._stranded, stranded
        if newly and not self.node.draining:
            await self._send_clients_away(
                "This node has lost its store.",
                lambda session: (
                    len(stranded) == SHARDS or not newly.isdisjoint(map(shard_of, session.following))
                ),
            )

    async def _send_clients_away(
        self, reason: str, chosen: Callable[[Session], bool] = lambda _: True
    ) -> int:
        sockets = [one for one in self.connections if one.session is not None and chosen(one.session)]
        at_once = round(max(MOVED_A_SECOND, len(sockets) / LONGEST_MOVE_SECONDS) * MOVE_TICK_SECONDS)
        for start in range(0, len(sockets), at_once):
            for connection in sockets[start : start + at_once]:
                connection.close(Close.RESTART, reason, linger=HAND_OVER_SECONDS)
            await asyncio.sleep(MOVE_TICK_SECONDS)
        return len(sockets)
