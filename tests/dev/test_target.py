"""A game as an author names it to `dev`, `schema`, `phases` and `arena`."""

import json
import subprocess
import sys

import pytest

from sporefield.dev.target import NoSuchGame, find_target
from sporefield.room import catalog
from tests.support.dev import SPOREFIELD, TALLY, write_files


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, TALLY | {"src/slime.py": TALLY["tally.py"]}))
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(catalog, "_loaded", {})
    yield tmp_path
    for name in ("tally", "helper", "slime"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("typed", "folder_first", "found"),
    [
        ("tally:game", False, "tally"),
        ("tally.py", False, "tally"),
        ("Spore Field", True, "sporefield"),
        ("slime", False, "slime"),
        ("slime", True, "tally"),
        ("slime:game", False, "tally"),
    ],
)
def test_it_is_found_here_or_among_the_installed(folder, typed, folder_first, found):
    assert find_target(typed, folder_first=folder_first).id == found


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("taly", "There is no game “taly”.* give MODULE:NAME"),
        ("x" * 5000, "There is no game"),
        ("tally:Match", "Try tally:game"),
        ("a b:c d", "is not MODULE:NAME"),
    ],
    ids=lambda value: value[:20],
)
def test_a_name_of_no_game_is_refused_with_a_way_on(folder, typed, cause):
    with pytest.raises(NoSuchGame, match=cause):
        find_target(typed)


def test_a_missing_import_is_a_fault_of_the_game_and_not_of_its_name(folder):
    (folder / "helper.py").write_text("import no_such_thing")
    with pytest.raises(ModuleNotFoundError, match="no_such_thing"):
        find_target("tally:game")


@pytest.mark.slow
def test_phases_and_the_arenas_processes_take_a_game_that_is_not_installed(folder):
    def run(*words):
        return subprocess.run([SPOREFIELD, *words], capture_output=True, text=True, check=True).stdout

    (folder / "helper.py").write_text("print('loading')\nworth = int\n")
    assert run("phases", "tally:game") == "match\n└─ turn  add\n"
    report = json.loads(run("arena", "one", "deep", "--game", "tally:game", "-n", "2", "-j", "2", "--json"))
    assert [player["wins"] for player in report["players"]] == [0, 2]
