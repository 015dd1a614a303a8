"""A node inside your own asyncio program or test.

async with serve(games=[game], port=0, data=folder) as server:
    print(server.url)
"""

import asyncio
import contextvars
import logging
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

from sporefield.config import Config
from sporefield.engine import Game
from sporefield.room.catalog import using
from sporefield.service import metrics, timers
from sporefield.service.clock import site_clock
from sporefield.site.games.offer import choose_games
from sporefield.site.players.sign_in_settings import check_sign_in_settings
from sporefield.store.embedded.folder import default_data_folder, private_redis
from sporefield.store.errors import StartupError
from sporefield.web import server as web
from sporefield.web.logs import own_logs
from sporefield.web.ports import open_ports, serve_metrics, url_of
from sporefield.web.settings.keywords import read_keywords
from sporefield.web.settings.serving import idle_settings

__all__ = ["Server", "StartupError", "serve"]

log = logging.getLogger(__name__)

T = TypeVar("T")


@dataclass(frozen=True)
class Server:
    """A running node."""

    url: str
    """Of the page, and for a client to connect to, such as `http://127.0.0.1:8765`."""
    port: int
    api_url: str | None
    """With `api_port`."""
    metrics_url: str | None
    """With `metrics_port`."""
    _web: web.Server = field(repr=False)


@asynccontextmanager
async def serve(
    *, games: Iterable[Game | str] | Game | str | None = None, **flags: Any
) -> AsyncIterator[Server]:
    """Runs a node on the running event loop for the length of the block.

    Each of `games` is a `Game`, which need not be installed, or the name of an installed one. The other
    keywords are the flags of `sporefield serve`, and its secrets. Raises `TypeError` or `ValueError` for a
    keyword that cannot be read, and `StartupError` if the node cannot start.
    """
    wanted, settings = _read_games(games), read_keywords(flags)
    started: asyncio.Future[Server] = asyncio.get_running_loop().create_future()
    leave = asyncio.Event()
    # Its own task gives the node its own context, and keeps the caller's cancellation from cutting it short.
    node = asyncio.create_task(_run(wanted, settings, started, leave), name="sporefield")
    try:
        either: list[asyncio.Future[Any]] = [node, started]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if started.done():
            yield started.result()
    finally:
        leave.set()
        await _to_its_end(node)


def _read_games(games: Iterable[Game | str] | Game | str | None) -> list[Game | str]:
    if games is None:
        return []
    wanted: list[Game | str] = []
    for one in games if isinstance(games, Iterable) and not isinstance(games, str) else [games]:
        if not isinstance(one, Game | str):
            raise TypeError(f"Each of “games” must be a Game or an installed game's name, not {one!r}.")
        wanted += [one] if isinstance(one, Game) else [name for name in one.split(",") if name.strip()]
    if not wanted:
        raise ValueError("“games” is empty. To offer every installed game, leave it out.")
    return wanted


async def _run(
    games: list[Game | str], settings: dict[str, Any], started: asyncio.Future[Server], leave: asyncio.Event
) -> None:
    async with AsyncExitStack() as stack:
        stack.enter_context(own_logs(settings.get("log_format"), settings.get("log_level")))
        for warning in idle_settings(settings):
            log.warning(warning)
        # Not the loop's own executor, whose threads would outlive the node.
        thread = stack.enter_context(ThreadPoolExecutor(1, "sporefield-start"))

        async def blocking(work: Callable[..., T], *args: object) -> T:
            run = partial(contextvars.copy_context().run, work, *args)
            return await _to_its_end(asyncio.wrap_future(thread.submit(run)))

        held = ExitStack()
        stack.push_async_callback(blocking, held.close)
        catalog = await blocking(choose_games, games)
        stack.enter_context(using(catalog))
        data, max_memory = settings.pop("data", None), settings.pop("max_memory", None)
        config = Config(**{"redis": "", **settings, "games": catalog.offered})
        await blocking(check_sign_in_settings, config)
        ports = await blocking(held.enter_context, open_ports(config))
        pages = await blocking(web.read_pages, config)
        if config.api_port is not None or config.webhook or config.jwt_keys:
            await blocking(import_module, "aiohttp.web")  # Or the node would, on the caller's loop.
        if not config.redis:
            redis = private_redis(data or default_data_folder(), max_memory)
            config = replace(config, redis=await blocking(held.enter_context, redis))
        if metrics_port := await blocking(serve_metrics, config, metrics.registry):
            held.callback(metrics_port.close)

        site_clock.start_afresh()
        stack.enter_context(timers.cancelled_at_end())
        host, port = ports.site.getsockname()[:2]
        api_url = url_of(*ports.api.getsockname()[:2]) if ports.api else None
        server = web.Server(config, *pages)
        stack.push_async_callback(lambda: _to_its_end(asyncio.create_task(server.stop())))
        await server.start(ports)
        metrics_url = f"{metrics_port.url}/metrics" if metrics_port else None
        started.set_result(Server(url_of(host, port), port, api_url, metrics_url, server))
        await leave.wait()
        if "drain_seconds" in settings:
            await server.drain()


async def _to_its_end(work: asyncio.Future[T]) -> T:
    """Awaits it, and puts off any cancellation until it is done."""
    cancelled = None
    while not work.done():
        try:
            await asyncio.wait([work])
        except asyncio.CancelledError as error:
            cancelled = error
    if cancelled is None:
        return work.result()
    raise cancelled from (None if work.cancelled() else work.exception())
