"""A match whose clock is paused and skipped at any moment."""

from random import Random

import pytest

from sporefield.dev import clock
from sporefield.replay.playback import replay
from sporefield.room.catalog import find_game
from sporefield.room.tape import read_tape
from sporefield.testing import LocalMatch


@pytest.mark.parametrize("name", ["sporefield", "slime"])
def test_its_tape_gives_the_same_match(name):
    game, random = find_game(name), Random(0)
    level = next(iter(game.levels))
    match = LocalMatch(game, levels=[level] * game.settings().seats)
    machine, skips = match.machine, 0
    for _ in range(200):
        if match.outcome:
            break
        if (chance := random.random()) < 0.3:
            match.changes += clock.set_paused(machine, match.now, paused=chance < 0.15)
            assert clock.is_paused(machine, match.now) == (chance < 0.15)
        elif chance < 0.6 and match.deadline is not None:
            match.changes += clock.skip(machine, match.now)
            skips += 1
        elif not clock.is_paused(machine, match.now) or match.waiting:
            match.advance()
    assert skips >= 2
    for seat in machine.room.playing():
        if not match.outcome:
            match.act(seat, {"type": "resign"})

    record = next(change.record for change in match.changes if change.record)
    steps = read_tape(b"".join(change.taped.step for change in match.changes if change.taped), record.steps)
    *_, (replayed, _) = replay(record, steps)
    assert replayed.sight(None, 0)["match"] == machine.sight(None, 0)["match"]
