"""A node as a process: its event loop and its signals."""

import asyncio
import gc
import logging
import resource
import signal
from collections.abc import Callable
from contextlib import suppress

from prometheus_client import REGISTRY

from sporefield.config import Config
from sporefield.room.catalog import using
from sporefield.service import metrics
from sporefield.service.watchdog import watchdog
from sporefield.site.games.offer import choose_games
from sporefield.web.logs import configure_logs
from sporefield.web.ports import Ports
from sporefield.web.server import Server, read_pages

log = logging.getLogger(__name__)


def run_node(config: Config, ports: Ports, on_ready: Callable[[], None] = lambda: None) -> None:
    """Serve until SIGTERM, which drains first, or SIGINT. Raises `StartupError`."""
    configure_logs(config.log_format, config.log_level)
    _allow_many_files()
    REGISTRY.register(metrics.registry)
    games = choose_games(config.games)
    with using(games), watchdog.running(), asyncio.Runner(loop_factory=_new_loop) as runner:
        runner.run(_serve(config, ports, on_ready))


def stop_signals() -> list[signal.Signals]:
    """`nohup` starts a program with hang-ups ignored, and they stay so."""
    hang_up = [] if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else [signal.SIGHUP]
    return [signal.SIGTERM, signal.SIGINT, *hang_up]


async def _serve(config: Config, ports: Ports, on_ready: Callable[[], None]) -> None:
    signals: asyncio.Queue[signal.Signals] = asyncio.Queue()
    for number in stop_signals():
        asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, number)
    server = Server(config, *read_pages(config))
    await server.start(ports)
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
