"""Stand-ins for the people of a match: they move as the game's AI would, and sometimes as it would not."""

from collections.abc import Iterable, Iterator
from random import Random

from sporefield.engine import Budget, Game
from sporefield.engine.views import plain
from sporefield.testing.driving import blaming
from sporefield.testing.junk import junk_action
from sporefield.testing.local import LocalMatch
from sporefield.testing.script import Input, acting, resigning, waiting


class Players:
    def __init__(self, game: Game, levels: list[str], budget: Budget, seed: int) -> None:
        """The seats take the `levels` in turn."""
        self.game, self.levels, self.budget, self.random = game, levels, budget, Random(seed)

    def next_input(self, match: LocalMatch, idle: int | None = None) -> Input | None:
        """A move by any seat but `idle`, or else the wait for the next deadline."""
        pause = match.machine.tree.phases[-1].ai_pause
        if match.deadline is None or match.now + pause < match.deadline:
            for seat in self.random.sample(match.waiting, len(match.waiting)):
                if seat != idle and (move := self.move(match, seat, self._level(seat), pause)):
                    return move
        return timeout(match)

    def move(self, match: LocalMatch, seat: int, level: str, pause: int = 0) -> Input | None:
        view = match.view(seat)
        view["now"] += pause
        if not view["actions"]:
            return None if view["seats"][seat]["ready"] else acting(seat, {"type": "ready"}, pause)
        with blaming(match.script):
            action = self.game.levels[level].choose(view, self.random.getrandbits(53), self.budget)
            return None if action is None else acting(seat, plain(action), pause)

    def attempts(
        self, match: LocalMatch, seat: int, junk: int, levels: Iterable[str] = ()
    ) -> Iterator[Input]:
        """Whatever the seat might try: each level's move, the forfeit, and `junk` arbitrary actions."""
        # An AI need only cope with the views in which it is asked.
        if seat in match.waiting:
            for level in levels or self.game.levels:
                if move := self.move(match, seat, level):
                    yield move
            view = match.view(seat)
            if self.game.forfeit and view["actions"] and (action := self.game.forfeit(view)):
                yield acting(seat, plain(action))
        yield from self.junk(match, seat, junk)

    def junk(self, match: LocalMatch, seat: int, count: int) -> Iterator[Input]:
        offered = match.view(seat)["actions"]
        tried = set[str]()
        for _ in range(count if offered else 0):
            action = junk_action(self.game, self.random, offered)
            if repr(action) not in tried:
                tried.add(repr(action))
                yield acting(seat, action)

    def mishap(self, match: LocalMatch) -> Input:
        random = self.random
        seat = random.choice(match.playing)
        status, span = match.machine.room.seat(seat), random.choice((1, 40, 900, 7000))
        mishaps = [
            (Input("set_online", (seat, not status.online)), 4),
            (Input("pause", (span,)), 2),
            (acting(seat, {"type": "autoplay", "level": None if status.ai else self._level(seat)}), 3),
            (acting(seat, junk_action(self.game, random)), 6),
            (waiting(span), 4),
            (timeout(match) or waiting(0), 1),
            (resigning(seat), 0.2),
        ]
        return random.choices(mishaps, [weight for _, weight in mishaps])[0][0]

    def _level(self, seat: int) -> str:
        return self.levels[seat % len(self.levels)]


def timeout(match: LocalMatch) -> Input | None:
    return None if match.deadline is None else waiting(max(0, match.deadline - match.now))
