"""The process that loads the game and serves it: `python -m sporefield.dev.node SOCKET STACKS`.

Each load of the game gets a new one, so no module, cache or hung call outlives a save.
"""

import asyncio
import faulthandler
import hashlib
import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from sporefield.dev import messages
from sporefield.dev.bench import Bench
from sporefield.dev.carry import carry_over
from sporefield.dev.messages import Alive, Load, Loaded, Order, Problem, Report, Serve, Serving
from sporefield.dev.problems import ProblemHandler, problem_of
from sporefield.dev.rooms import RoomStore
from sporefield.dev.target import FilesRead, NoSuchGame, find_target
from sporefield.engine import Game
from sporefield.room.catalog import describe
from sporefield.server import serve
from sporefield.service.rooms import failures
from sporefield.service.watchdog import watchdog
from sporefield.store.client import health
from sporefield.store.client.store import Store
from sporefield.store.client.topology import read_url
from sporefield.web.game_pages import PageError, read_folder

ALIVE_SECONDS = 1.0


def main() -> None:
    channel = socket.socket(fileno=int(sys.argv[1]))
    channel.set_inheritable(False)
    faulthandler.register(signal.SIGUSR1, int(sys.argv[2]), all_threads=False)
    threading.Thread(target=_end_with_parent, args=[os.getppid()], daemon=True).start()
    # Bytecode is told from its source by size and whole seconds, so a quick edit could go unseen.
    sys.dont_write_bytecode, os.environ["PYTHONDONTWRITEBYTECODE"] = True, "1"

    def tell(report: Report) -> None:
        with suppress(OSError):  # The command has gone, and this process is about to.
            channel.sendall(messages.pack(report))

    def hear(kind: Any) -> Any:
        size = int.from_bytes(channel.recv(4, socket.MSG_WAITALL), "big")
        if not size:
            os.killpg(0, signal.SIGKILL)
        return msgspec.msgpack.decode(channel.recv(size, socket.MSG_WAITALL), type=kind)

    tell(Alive())
    game, loaded = _load(hear(Load))
    tell(loaded)
    if game is not None:
        request = hear(Serve)
        logging.getLogger().addHandler(ProblemHandler(tell))
        failures.REPEAT_SECONDS = 0  # An operator needs to hear of a failure once, and an author each time.
        with watchdog.running():
            asyncio.run(_serve(game, request, tell, lambda: hear(Order)))


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(ALIVE_SECONDS)
    os.killpg(0, signal.SIGKILL)


def _load(request: Load) -> tuple[Game | None, Loaded]:
    files = FilesRead()
    try:
        with files:
            game = find_target(request.target, folder_first=True)
    except NoSuchGame as error:
        return None, Loaded(files.paths(), Problem(str(error)), no_such_game=True)
    except BaseException as failure:  # A game's code may raise anything, even `SystemExit`.
        return None, Loaded(files.paths(), problem_of("The game does not load", failure))
    return game, Loaded(files.paths(), page=os.path.realpath(game.page) if game.page else None)


def _page_build(game: Game) -> str:
    files: dict[str, str] = {}
    with suppress(PageError):  # The node says what is wrong.
        files = {name: asset.etag for name, asset in read_folder(game.page).items()} if game.page else {}
    return hashlib.sha256(repr((describe(game), sorted(files.items()))).encode()).hexdigest()


async def _serve(
    game: Game, request: Serve, tell: Callable[[Report], None], hear: Callable[[], Order]
) -> None:
    orders: asyncio.Queue[Order] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def listen() -> None:
        while True:
            loop.call_soon_threadsafe(orders.put_nowait, hear())

    def show_life() -> None:
        tell(Alive())
        loop.call_later(ALIVE_SECONDS, show_life)

    threading.Thread(target=listen, daemon=True).start()
    show_life()
    store = Store(read_url(request.redis))
    await health.connect(store)
    rooms = RoomStore(store)
    for code in await rooms.codes():
        if report := await carry_over(rooms, code, game, code == request.setup.room):
            tell(report)
    async with serve(
        games=[game], port=0, redis=request.redis, page=request.page, title=game.title, rate_limits=False
    ) as server:
        tell(Serving(server.port, describe(game), _page_build(game)))
        await Bench(game, server.url, rooms, request.setup, tell).run(orders)


if __name__ == "__main__":
    main()
