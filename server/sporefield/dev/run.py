"""Puts the parts of `sporefield dev` together, and takes them down again."""

import asyncio
import socket
from collections.abc import Callable
from pathlib import Path

import aiohttp
from aiohttp import web

from sporefield.dev.board import NoticeBoard
from sporefield.dev.folder import temporary_folder
from sporefield.dev.front import Front
from sporefield.dev.messages import Load
from sporefield.dev.reloader import Reloader
from sporefield.dev.saves import Saves
from sporefield.store.embedded.folder import private_redis
from sporefield.store.errors import StartupError
from sporefield.web.ports import listen
from sporefield.web.process import stop_signals


def run(load: Load, port: int, page: str | None, say: Callable[[str], None]) -> None:
    """Serve until a signal to stop. Raises `StartupError` or `NoSuchGame`."""
    with (
        listen("127.0.0.1", port) as listener,
        temporary_folder() as data,
        private_redis(data) as redis,
    ):
        asyncio.run(_serve(load, listener, redis, page, say))


async def _serve(
    load: Load, listener: socket.socket, redis: str, page: str | None, say: Callable[[str], None]
) -> None:
    stop = asyncio.Event()
    for number in stop_signals():
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    board, saves = NoticeBoard(say), Saves(Path.cwd())
    reloader = Reloader(load, redis, page, board, saves)

    async def announce() -> None:
        await reloader.port()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        say(f"Workbench, with every seat: {address}/dev/\nThe site, as players see it: {address}")
        say("Save a file to reload. Only this computer can connect, and Ctrl-C forgets every match.")
        await stop.wait()

    async def watch() -> None:
        try:
            await saves.run()
        except OSError as error:
            raise StartupError(
                f"Cannot watch {Path.cwd()}: {error}. Run this in the game's own folder."
            ) from None

    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, force_close=True),
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
        skip_auto_headers=["Accept-Encoding"],
    ) as session:
        runner = web.AppRunner(Front(reloader, board, session).app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        tasks = [asyncio.create_task(work) for work in (watch(), reloader.run(), announce())]
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        await runner.cleanup()
        for task in done:
            task.result()
