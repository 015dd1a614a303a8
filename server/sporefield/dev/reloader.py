"""Keeps a node running on the last save that loads."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

from sporefield.dev.board import NoticeBoard
from sporefield.dev.messages import Load, Loaded, Notice, Order, Problem, Serve, Serving, Status
from sporefield.dev.process import Ended, NodeProcess
from sporefield.dev.saves import Saves
from sporefield.dev.target import NoSuchGame

SLOW_LOAD_SECONDS = 5
LONGEST_LOAD_SECONDS = 60
LONGEST_SILENCE_SECONDS = 10
MOST_RESTARTS = 2
"""Of a node that dies or hangs, between two saves."""


class Reloader:
    def __init__(self, load: Load, redis: str, page: str | None, board: NoticeBoard, saves: Saves) -> None:
        self._load, self._redis, self._page, self._board, self._saves = load, redis, page, board, saves
        self._node: NodeProcess | None = None
        self._following: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()
        """Clear while a node is about to serve."""
        self._lost = asyncio.Event()

    async def port(self) -> int | None:
        """That of the node, once it serves. None if there is none to wait for."""
        await self._settled.wait()
        return self._board.serving.port if self._board.serving else None

    async def order(self, order: Order) -> None:
        if await self.port() is not None and self._node is not None:
            self._node.send(order)

    async def run(self) -> None:
        """Raises `NoSuchGame` if the first load finds none."""
        restarts, first = 0, True
        # Each process starts ahead of its save, so that a reload need only import the game.
        spare = await NodeProcess.start()
        try:
            while True:
                self._saves.seen.clear()
                if await self._unless_saved(self._try(spare, first)):
                    await self._end_node()
                    self._lost.clear()
                    if not restarts:
                        self._board.clear()
                    self._node, self._following = spare, asyncio.create_task(self._follow(spare))
                    await self._unless_saved(self._settled.wait())
                else:
                    await spare.end()
                spare, first = await NodeProcess.start(), False
                lost = self._lost if restarts < MOST_RESTARTS else asyncio.Event()
                restarts = restarts + 1 if await self._unless_saved(lost.wait()) else 0
                self._lost.clear()
        finally:
            await spare.end()
            await self._end_node()

    async def _unless_saved(self, work: Awaitable[bool]) -> bool:
        """False at once, if a file is saved first."""
        task, saved = asyncio.ensure_future(work), asyncio.create_task(self._saves.seen.wait())
        try:
            await asyncio.wait([task, saved], return_when=asyncio.FIRST_COMPLETED)
            return task.done() and task.result()
        finally:
            task.cancel()
            saved.cancel()

    async def _try(self, process: NodeProcess, first: bool) -> bool:
        try:
            loaded = await self._import(process)
        except Ended as ending:
            self._fail(Problem("The game ends its process as it loads", str(ending)))
            return False
        if loaded is None:
            return False
        if first and loaded.no_such_game and loaded.problem:
            raise NoSuchGame(loaded.problem.title)
        self._saves.follow(loaded)
        if loaded.problem:
            self._fail(loaded.problem)
        return loaded.problem is None

    async def _import(self, process: NodeProcess) -> Loaded | None:
        await process.receive()  # It has started.
        process.send(self._load)
        answer = asyncio.create_task(process.receive())
        try:
            if not (await asyncio.wait([answer], timeout=SLOW_LOAD_SECONDS))[0]:
                title = f"The game has not loaded after {SLOW_LOAD_SECONDS} s. Is this an endless loop?"
                self._fail(Problem(title, await process.stack()))
            loaded = await asyncio.wait_for(answer, LONGEST_LOAD_SECONDS - SLOW_LOAD_SECONDS)
        except TimeoutError:
            return None
        finally:
            answer.cancel()
        assert isinstance(loaded, Loaded)
        return loaded

    def _fail(self, problem: Problem) -> None:
        self._board.fail_to_load(problem)
        if self._node is None:
            self._settled.set()

    async def _follow(self, node: NodeProcess) -> None:
        board = self._board
        board.load_problem = None
        node.send(Serve(self._redis, self._page, board.setup))
        try:
            while True:
                match await asyncio.wait_for(node.receive(), LONGEST_SILENCE_SECONDS):
                    case Serving() as serving:
                        board.serving, board.loads = serving, board.loads + 1
                        board.say(f"{'Reloaded' if board.loads > 1 else 'Loaded'} {serving.game['title']}.")
                        board.post()
                        self._settled.set()
                    case Status(setup, shown):
                        board.show(setup, shown)
                    case Notice(text):
                        board.notice(text)
                    case Problem() as problem:
                        board.problem(problem)
        except TimeoutError:
            title = f"The game held the server up for {LONGEST_SILENCE_SECONDS} s, and was stopped"
            board.problem(Problem(title, await node.stack()))
        except Ended as ending:
            board.problem(Problem("The server's process ended", str(ending)))
        self._node = board.serving = None
        await node.end()
        self._settled.set()
        self._lost.set()
        board.post()

    async def _end_node(self) -> None:
        self._settled.clear()
        if self._following is not None:
            self._following.cancel()
            with suppress(asyncio.CancelledError):
                await self._following
        if self._node is not None:
            await self._node.end()
            self._node = None
