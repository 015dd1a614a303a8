"""Recorded matches, which the checks play again under other conditions."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from sporefield.engine import Game
from sporefield.engine.views import Views
from sporefield.room.machine import Position
from sporefield.testing.driving import Breach, apply, begin, blaming, fork, is_refused
from sporefield.testing.local import Events, LocalMatch
from sporefield.testing.players import Players
from sporefield.testing.script import Input, Script, resigning, waiting

MOST_STEPS = 20_000
ROUGH_STEPS = 400


class Stuck(Breach):
    """No AI moves. People might, or the match may be at a dead end."""


@dataclass(frozen=True)
class Step:
    """An input, and how the room stood after it."""

    input: Input
    events: Events
    position: Position
    views: Views


class Playthrough:
    def __init__(self, game: Game, script: Script) -> None:
        self.game, self.script = game, replace(script, inputs=[])
        self.match = self.begin()
        self.opening = self.match.machine.views
        self.steps: list[Step] = []
        for given in script.inputs:
            self.take(given)

    def begin(self) -> LocalMatch:
        return begin(self.game, self.script)

    def take(self, given: Input) -> None:
        self.script.inputs.append(given)
        with blaming(self.script):
            events = apply(self.match, given)
        self.steps.append(Step(given, events, self.match.machine.position, self.match.machine.views))

    def blame(self, steps: int) -> AbstractContextManager[None]:
        return blaming(self.script, steps)

    def resign_all(self) -> None:
        for seat in self.match.playing:
            if self.match.outcome is None and seat in self.match.playing:
                self.take(resigning(seat))


def calm(game: Game, script: Script, players: Players) -> Playthrough:
    """A whole match, in which every move is an AI's."""
    played = Playthrough(game, script)
    match = played.match
    while match.outcome is None:
        if len(played.steps) >= MOST_STEPS:
            raise Breach(f"the match has not ended after {MOST_STEPS} steps", script)
        given = players.next_input(match)
        if given is None:
            stuck = f"the match is stuck in {'/'.join(match.phase)}: no AI moves, and no deadline is set"
            raise Stuck(stuck, played.script)
        played.take(given)
    return played


def rough(game: Game, script: Script, players: Players) -> Playthrough:
    """A whole match by people who drop out, dawdle, send nonsense and resign."""
    played = Playthrough(game, script)
    match = played.match
    while match.outcome is None and len(played.steps) < ROUGH_STEPS:
        given = None if players.random.random() < 0.3 else players.next_input(match)
        given = given or players.mishap(match)
        with blaming(played.script):
            refused = is_refused(fork(match), given)
        played.take(waiting(1) if refused else given)
    played.resign_all()
    return played
