"""A tape played again after its game has changed."""

import importlib

import pytest

from sporefield.dev.rewind import Tape, before_last_move, is_deadline, rewind
from sporefield.dev.scaffold import write_game
from sporefield.room import catalog
from sporefield.room.halted import HaltedMachine
from sporefield.room.tape import read_tape
from sporefield.testing import LocalMatch


@pytest.mark.parametrize("look_ms", [1, 2000, 60_000])
def test_a_clock_of_another_length_loses_no_step_and_starts_afresh(tmp_path, monkeypatch, look_ms):
    name = f"look{look_ms}"
    write_game(tmp_path / name)
    monkeypatch.syspath_prepend(tmp_path / name)
    monkeypatch.setattr(catalog, "_loaded", {})
    package = importlib.import_module(name)
    match = LocalMatch(package.game, {"goal": 9}, levels=["easy", "hard"])
    while sum(match.view()["match"]["scores"]) < 3:
        match.advance()
    taped = [change.taped.step for change in match.changes if change.taped]
    steps, recording = read_tape(b"".join(taped), len(taped)), match.machine.state.recording
    assert sum(map(is_deadline, steps)) == 2
    assert before_last_move(steps) == len(steps) - 1

    monkeypatch.setattr(package.rules, "LOOK_MS", look_ms)
    now, stored = match.now + 10**6, HaltedMachine(match.machine.tree.snapshot)
    rewound = rewind(stored, package.game, Tape(recording.seed, recording.entrants, steps), now)
    assert (rewound.kept, rewound.stopped_by) == (len(steps), None)
    assert rewound.machine.sight(0, now)["match"] == match.view(0)["match"]
    assert rewound.machine.position.deadline == now + look_ms
    assert rewound.changes[0].position.phase_id > match.machine.position.phase_id
