"""How an exception is put to the author."""

import random

import pytest

from sporefield.dev.problems import problem_of
from sporefield.engine import Refused
from sporefield.room.catalog import find_game


def detail_of(work):
    with pytest.raises(Exception) as caught:
        work()
    return problem_of("Failed", caught.value).detail.splitlines()


def test_the_message_comes_first_then_the_authors_latest_line_and_then_the_servers():
    lines = detail_of(lambda: find_game("chess"))
    assert "Refused: There is no game “chess”" in lines[0]
    assert lines[1] == "In your code, most recent call first:"
    assert lines[2].endswith("in <lambda>")
    assert lines[-3] == "In sporefield:"
    assert lines[-1].startswith('  File "room/catalog.py"')


def test_a_cause_follows_its_effect_and_pythons_own_frames_are_left_out():
    def deal():
        try:
            random.choice([])
        except IndexError as error:
            raise Refused("No cards\nare left") from error

    lines = detail_of(deal)
    assert lines[0].endswith("Refused: No cards")
    assert lines[1] == "are left"
    assert any(line.startswith("It came after IndexError") for line in lines)
    assert "random.py" not in str(lines)


def test_a_syntax_error_keeps_its_place():
    lines = detail_of(lambda: compile("def (", "rules.py", "exec"))
    assert lines[0].startswith("SyntaxError")
    assert [line.strip() for line in lines[2:5]] == ['File "rules.py", line 1', "def (", "^"]
