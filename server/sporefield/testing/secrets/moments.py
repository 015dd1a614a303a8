"""The steps of a match, each with all that every viewer got from it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from sporefield.engine import Game
from sporefield.engine.views import Fields
from sporefield.testing.driving import Breach, begin, fork, is_refused
from sporefield.testing.local import Events, LocalMatch, events_of
from sporefield.testing.players import Players
from sporefield.testing.script import Input, Script
from sporefield.testing.secrets.places import Sight

WHIMS = 0.25
"""The share of moves that are arbitrary, so that an AI's habits are not taken for the game's leaks."""
_FAR = 10_000


@dataclass(frozen=True)
class Moment:
    """A match after a step, or after its start."""

    match: LocalMatch
    """A copy, on which other moves can be tried."""
    before: "Moment | None"
    given: Input | None
    sights: dict[int | None, Sight]
    """A watcher's, and for each seat what it gets beyond that."""

    @property
    def seats(self) -> int:
        return len(self.sights) - 1

    @property
    def actor(self) -> int | None:
        """The seat whose move the step was."""
        given = self.given
        is_move = given and given.action and given.action["type"] in self.match.game.actions
        return given.seat if given and is_move else None

    @property
    def by_chance(self) -> bool:
        return self.before is None or self.match.machine.tree.draws != self.before.match.machine.tree.draws

    @property
    def enters_phase(self) -> bool:
        here = self.match.machine.position.phase_id
        return self.before is None or here != self.before.match.machine.position.phase_id

    @property
    def secret_phase(self) -> int | None:
        """Names the active instance of a phase with `secret_waiting`."""
        return next((phase.serial for phase in self.match.machine.tree.phases if phase.secret_waiting), None)

    def secrets(self, seat: int) -> dict[tuple[str, str], Any]:
        """The seat's private fields, and its private events of this step."""
        sight = self.sights[seat]
        fields = {("view", name): value for name, value in sight["view"].items()}
        return fields | {("event", kind): events[-1] for kind, events in sight["event"].items()}

    def then(self, given: Input) -> "Moment | None":
        """None if it is refused."""
        match = fork(self.match)
        return None if is_refused(match, given) else _moment(match, self, given)

    def with_other_luck(self, attempt: int) -> "Moment | None":
        """The same step, or the same start, with other draws. None if it fails, which other checks report."""
        other, script = attempt * _FAR, self.match.script
        try:
            if self.before is None or self.given is None:
                return opening(self.match.game, replace(script, seed=script.seed + other))
            match = fork(self.before.match)
            match.machine.tree.draws += other
            return None if is_refused(match, self.given) else _moment(match, self.before, self.given)
        except Breach:
            return None


def opening(game: Game, script: Script) -> Moment:
    return _moment(begin(game, script), None, None)


def play(game: Game, script: Script, players: Players, steps: int, rounds: int) -> list[Moment]:
    """For that many steps or rounds. The step that ends the match is left out."""
    moments, entered = [opening(game, script)], Counter[tuple[str, ...]]()
    while len(moments) < steps and (last := moments[-1]).match.outcome is None:
        # In a game of turns, a round is a turn for each seat.
        is_turn = len(last.match.waiting) == 1 and not last.secret_phase
        entered[tuple(last.match.phase)] += last.enters_phase * (1 if is_turn else last.seats)
        after = next(filter(None, map(last.then, _inputs(last.match, players))), None)
        if after is None or after.match.outcome or max(entered.values()) > rounds * last.seats:
            break
        moments.append(after)
    return moments


def _inputs(match: LocalMatch, players: Players) -> Iterator[Input]:
    if match.waiting and players.random.random() < WHIMS:
        yield from players.junk(match, players.random.choice(match.waiting), 4)
    yield from filter(None, [players.next_input(match)])


def _moment(match: LocalMatch, before: Moment | None, given: Input | None) -> Moment:
    views, seats = match.machine.views, range(len(match.machine.state.seats))
    heard = {
        seat: [event for change in match.changes for event in events_of(change, seat)]
        for seat in (None, *seats)
    }
    sights: dict[int | None, Sight] = {None: _sight(views.match, heard[None])}
    for seat in seats:
        for event in heard[None]:
            heard[seat].remove(event)
        sights[seat] = _sight(views.private.get(f"p{seat}", {}), heard[seat])
    return Moment(match, before, given, sights)


def _sight(fields: Fields, events: Events) -> Sight:
    by_kind: dict[str, Any] = {}
    for event in events:
        by_kind.setdefault(event["kind"], []).append(event)
    return {"view": {name: msgspec.msgpack.decode(value) for name, value in fields.items()}, "event": by_kind}
