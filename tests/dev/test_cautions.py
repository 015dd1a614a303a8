"""The warnings about a match that waits for nobody."""

import pytest

from sporefield.dev.cautions import nobody_to_move
from sporefield.engine import Action, Game, Phase, Settings, Table
from sporefield.room import catalog
from sporefield.room.tape import read_tape
from sporefield.testing import LocalMatch


class Three(Settings, frozen=True, kw_only=True):
    seats: int = 3


class Go(Action, frozen=True):
    pass


@pytest.mark.parametrize(
    ("waits_for", "timed", "resigns", "told"),
    [
        (lambda playing: [], False, False, "waits for nobody and has no deadline"),
        (lambda playing: [], True, False, None),
        (lambda playing: [0], False, True, "now waits for nobody, for ever"),
        (lambda playing: [0], True, True, "Seat 0 has resigned"),
        (lambda playing: {0} & set(playing), True, True, "until its clock runs out"),
        (lambda playing: playing[:1], False, True, None),
    ],
)
def test_only_a_match_that_nobody_can_move_on_gets_one(monkeypatch, waits_for, timed, resigns, told):
    class Match(Phase[Table, int]):
        id = "match"
        actions = (Go,)

        def initialize(self, rules):
            self.state, self.deadline = 0, self.now + 1000 if timed else None

        def waiting_for(self):
            return list(waits_for(self.table.playing()))

    monkeypatch.setattr(catalog, "_loaded", {})
    match = LocalMatch(Game("idle", "Idle", Match, Three))
    if resigns:
        match.act(0, {"type": "resign"})
    taped = [change.taped.step for change in match.changes if change.taped]
    caution = nobody_to_move(match.machine, read_tape(b"".join(taped), len(taped)))
    assert told in caution if told else caution is None
