"""A node as a process: its port, its event loop and its signals."""

import asyncio
import errno
import gc
import logging
import os
import resource
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

from sporefield.config import Config
from sporefield.room.catalog import using
from sporefield.service.watchdog import watchdog
from sporefield.site.games.offer import choose_games
from sporefield.store.errors import StartupError
from sporefield.web.logs import configure_logs
from sporefield.web.server import BACKLOG, Server, read_pages

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    host = host.strip("[]")
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        both = family == socket.AF_INET6 and host == "::"
        return socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except (socket.gaierror, UnicodeError):
        raise StartupError(
            f"Cannot listen on “{host}”: --host takes an address or a known name, with no scheme or port."
        ) from None
    except OSError as error:
        cause = os.strerror(error.errno).lower() if error.errno else str(error)
        flag = "--host" if error.errno == errno.EADDRNOTAVAIL else "--port"
        raise StartupError(f"Cannot listen on {host}, port {port}: {cause}. Try another {flag}.") from None


def run_node(config: Config, listener: socket.socket, on_ready: Callable[[], None] = lambda: None) -> None:
    """Serve until SIGTERM, which drains first, or SIGINT. Raises `StartupError`."""
    configure_logs(config.log_format, config.log_level)
    _allow_many_files()
    games = choose_games(config.games)
    with using(games), watchdog.running(), asyncio.Runner(loop_factory=_new_loop) as runner:
        runner.run(_serve(config, listener, on_ready))


def stop_signals() -> list[signal.Signals]:
    """`nohup` starts a program with hang-ups ignored, and they stay so."""
    hang_up = [] if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else [signal.SIGHUP]
    return [signal.SIGTERM, signal.SIGINT, *hang_up]


async def _serve(config: Config, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    signals: asyncio.Queue[signal.Signals] = asyncio.Queue()
    for number in stop_signals():
        asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, number)
    server = Server(config, *read_pages(config))
    await server.start(listener)
    _tune_collector()
    log.info("serving", extra={"node": server.node.id})
    on_ready()
    if await signals.get() == signal.SIGTERM:
        log.info("draining")
        draining = asyncio.create_task(server.drain())
        hurried = asyncio.create_task(_interrupt(signals))
        await asyncio.wait([draining, hurried], return_when=asyncio.FIRST_COMPLETED)
        draining.cancel()
        hurried.cancel()
    await server.stop()
    log.info("stopped")


async def _interrupt(signals: asyncio.Queue[signal.Signals]) -> None:
    while await signals.get() != signal.SIGINT:
        pass


def _new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()


def _allow_many_files() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (hard, 10_240):  # macOS reports no hard limit, and yet refuses more than this.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return


def _tune_collector() -> None:
    # A move makes no reference cycles, so collections find little, and at the default pace they stall moves.
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000, 5, 5)
