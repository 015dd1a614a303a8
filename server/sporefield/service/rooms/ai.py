"""AI seats. They act through the same queue as people, and see only their seat's view."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

from sporefield.engine import Budget, Level, Refused, View
from sporefield.engine.views import plain
from sporefield.room.catalog import find_game
from sporefield.room.fallback import act_instead
from sporefield.room.machine import AiTurn, Change, RoomMachine
from sporefield.service import metrics
from sporefield.service.clock import now_ms
from sporefield.service.pool.pool import GRACE_SECONDS, Pool, PoolFailure
from sporefield.service.rooms.audience import Audience
from sporefield.service.rooms.jobs import AwaitedJob, Current, Effect
from sporefield.service.tasks import Tasks
from sporefield.store.rooms.entries import Entry

log = logging.getLogger(__name__)

RunJob = Callable[[str, AwaitedJob[None]], Awaitable[None]]

LONGEST_WAIT = 10.0
"""Seconds for which a move waits for a process before its level gives way."""
CLOCK_MARGIN = GRACE_SECONDS + 0.5
"""Seconds of a turn's clock that are kept for the fallback to move in, even after a process has hung."""


def choose(game: str, level: str, view: View, seed: int, budget: Budget) -> Any:
    """An AI's action as plain data, or None."""
    ai = find_game(game).at_version(view["version"]).levels[level]
    return plain(ai.choose(view, seed, with_own_steps(ai, view, budget)))


def with_own_steps(level: Level, view: View, budget: Budget) -> Budget:
    return budget if level.steps is None else Budget(level.steps(view), budget.time_is_up)


class Question(NamedTuple):
    """The arguments of `choose`, up to its budget."""

    game: str
    level: str
    view: View
    seed: int


def patience(level: Level, view: View) -> float:
    """The seconds within which a searching level has to move."""
    left = math.inf if view["deadline"] is None else (view["deadline"] - view["now"]) / 1000
    return max(level.seconds, min(LONGEST_WAIT, left - CLOCK_MARGIN))


class IllegalAiMove(Exception):
    pass


def play_quickly(machine: RoomMachine, turn: AiTurn, level: str, now: int) -> Change | None:
    """Let a quick level decide on the room as it stands. None if it finds nothing to do."""
    try:
        with metrics.ai_seconds.labels(level).time():
            view, seed = machine.sight(turn.seat, now), machine.ai_seed(turn)
            action = choose(machine.state.game, level, view, seed, Budget())
        if action is None:
            return None
        if level == turn.level:
            return machine.act_for_ai(now, turn, action)
        return act_instead(machine, now, turn, level, action)
    except Refused as refusal:
        raise IllegalAiMove(f"the level “{level}” was refused: {refusal}") from None


class AiJob(AwaitedJob[None]):
    """Plays `move`; without one, the quick `level` decides."""

    def __init__(
        self, turn: AiTurn, level: str | None, move: Any, done: Callable[[], None], last_resort: bool
    ) -> None:
        super().__init__()
        self._turn, self._level, self._move, self._done = turn, level, move, done
        self.action, self.vital = f"the move of the AI {level or turn.level}", last_resort

    def apply(self, current: Current) -> Effect:
        machine, turn, change = current.machine, self._turn, None
        if machine is None or machine.state.closed or turn not in machine.ai_turns():
            return Effect()
        self.player = machine.state.seat(turn.seat).player
        if self._level is not None:
            change = play_quickly(machine, turn, self._level, current.now)
        elif self._move is not None:
            change = machine.act_for_ai(current.now, turn, self._move)
        return Effect(declined=turn) if change is None else Effect(change)

    def succeed(self, audience: Audience, entry: Entry | None, log: Sequence[Entry]) -> None:
        if entry is not None:
            audience.broadcast(entry)
        self._done()  # At once: a later commit of the same batch may call for this turn again.
        self.resolve(None)


class AiSeats:
    def __init__(self, pool: Pool, tasks: Tasks) -> None:
        self._pool, self._tasks = pool, tasks
        self._playing: dict[tuple[str, AiTurn], asyncio.Task[None]] = {}

    def begin(self, code: str, machine: RoomMachine, turn: AiTurn, run: RunJob) -> None:
        """Does nothing if this node is playing that turn already."""
        if (code, turn) in self._playing:
            return
        level = machine.room.game.levels[turn.level]
        # Taken now: by the time that a task runs, the cached tree may hold changes that Redis will refuse.
        question = None
        if level.seconds:
            view = machine.sight(turn.seat, now_ms())
            question = Question(machine.state.game, turn.level, view, machine.ai_seed(turn))
        pause = machine.ai_pause(turn, now_ms()) / 1000
        self._playing[code, turn] = self._tasks.spawn(self._play(code, turn, level, question, pause, run))

    async def _play(
        self, code: str, turn: AiTurn, level: Level, question: Question | None, pause: float, run: RunJob
    ) -> None:
        task, started = asyncio.current_task(), time.monotonic()

        def done() -> None:
            if self._playing.get((code, turn)) is task:
                del self._playing[code, turn]

        async def submit(quick_level: str | None, action: Any = None) -> bool:
            """False if the game refused. After that, or an outage, the due entry brings the turn back."""
            last_resort = quick_level == (level.fallback or turn.level)
            try:
                await run(code, AiJob(turn, quick_level, action, done, last_resort))
            except Refused as refusal:
                if refusal.code != "unavailable":
                    log.warning("an AI's move was refused: %s", refusal, extra=_where(code, turn))
                    return False
            return True

        try:
            action, failure = await self._think(code, turn, level, question) if question else (None, None)
            if (rest := pause - (time.monotonic() - started)) > 0:
                await asyncio.sleep(rest)
            if failure is None and not await submit(None if question else turn.level, action):
                failure = "illegal"
            if failure is not None and level.fallback is not None:
                metrics.ai_fallbacks.labels(failure).inc()
                await submit(level.fallback)
        finally:
            done()

    async def _think(
        self, code: str, turn: AiTurn, level: Level, question: Question
    ) -> tuple[Any, str | None]:
        """An action, or why there is none."""
        try:
            with metrics.ai_seconds.labels(turn.level).time():
                wait = patience(level, question.view)
                return await self._pool.run(choose, *question, seconds=level.seconds, patience=wait), None
        except PoolFailure as failure:
            reason: str = failure.reason
        except Refused:
            reason = "error"
        if reason != "overloaded":
            log.warning("an AI failed, so its fallback moves", extra=_where(code, turn) | {"cause": reason})
        return None, reason


def _where(code: str, turn: AiTurn) -> dict[str, object]:
    return {"room": code, "seat": turn.seat, "ai": turn.level}
