"""What `sporefield replay` prints of a match."""

from click.testing import CliRunner

from sporefield.cli.replay import command
from sporefield.engine import Game, Phase, Table
from sporefield.replay.file import write_file
from sporefield.room import catalog
from sporefield.room.tape import read_tape
from sporefield.testing import LocalMatch


class Match(Phase[Table, int]):
    id = "match"

    def initialize(self, rules):
        self.state, self.deadline = 0, self.now + 1000

    def on_deadline(self):
        self.table.finish([1], "time", places=[2, 1], scores=[0, 4.5])


def test_it_prints_the_version_and_each_seats_place_and_score(monkeypatch):
    monkeypatch.setattr(catalog, "_loaded", {})
    match = LocalMatch(Game("brief", "Brief", Match, version=3))
    match.advance()
    last = match.changes[-1]
    result = CliRunner().invoke(command, ["-"], input=write_file(last.record, read_tape(last.taped.step, 1)))
    lines = result.stdout.splitlines()
    assert lines[0].endswith("Brief, version 3")
    assert lines[2].endswith("(place 2, score 0)")
    assert lines[3].endswith("(place 1, score 4.5)")
