import re
import subprocess
import sys

import pytest

from tests.support.guide import extract

MISTAKES = """\
from sporefield.engine import Action, Actor, Phase, Table


class Pick(Action, frozen=True):
    card: int


class Turn(Phase["Match", int]):
    def initialize(self, seat: int, *, last: bool = False) -> None:
        self.state = seat
        self.state = "one"  # assignment
        self.parent.state.append("one")
        self.parent.state.append(1)  # arg-type
        self.parent.score()
        self.parent.scroe()  # attr-defined
        self.parent.parent.finish([0], "won")
        self.parent.parent.finish(0, "won")  # arg-type

    def apply_action(self, actor: Actor, action: Action) -> None:
        print(action.card)  # attr-defined
        if isinstance(action, Pick):
            self.state = action.card
            print(action.suit)  # attr-defined


class Match(Phase[Table, list[str]]):
    def score(self) -> None:
        self.set_child(Turn, 0)
        self.set_child(Turn, 0, last=True)
        self.set_child(Turn, "0")  # arg-type
        self.set_child(Turn)  # call-arg
        self.set_child(Turn, 0, first=True)  # call-arg
        self.set_child(Pick, 0)  # arg-type
"""


@pytest.mark.slow
def test_mypy_rejects_exactly_the_wrong_states_parents_actions_and_arguments(tmp_path):
    (tmp_path / "mistakes.py").write_text(MISTAKES)
    extract("how-to/write-a-game.md", tmp_path)
    command = [sys.executable, "-m", "mypy", "--strict", "mistakes.py", "truffles"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    found = set(re.findall(r"^(\S+:\d+): error: .*\[([\w-]+)\]$", report, re.MULTILINE))
    expected = {
        (f"mistakes.py:{number}", line.partition("  # ")[2])
        for number, line in enumerate(MISTAKES.splitlines(), 1)
        if "  # " in line
    }
    assert found == expected, report
