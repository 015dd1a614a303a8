"""`sporefield new`."""

import ast
import subprocess
import sys
import tomllib

import pytest
from click.testing import CliRunner

from sporefield.cli import main
from sporefield.client import Client
from sporefield.dev.target import read_target
from tests.support.node import clean_environment


@pytest.fixture
def new(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name: CliRunner().invoke(main, ["new", name])


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, env=clean_environment(), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize(
    ("typed", "folder", "game_id", "title"),
    [
        ("dice", "dice", "dice", "Dice"),
        ("high-card", "high-card", "high-card", "High Card"),
        ("HighCard", "HighCard", "HighCard", "HighCard"),
        ("high_card2", "high_card2", "high_card2", "High Card2"),
        (" Liar's Dice ", "Liar's Dice", "liars-dice", "Liar's Dice"),
        ("Bête noire", "Bête noire", "bete-noire", "Bête noire"),
        ("Be\u0302te", "Be\u0302te", "bete", "Bête"),
        ('say "when" \\ $x', 'say "when" \\ $x', "say-when-x", "Say when x"),
        ("games/dice/", "games/dice", "dice", "Dice"),
        ("your_game-2", "your_game-2", "your_game-2", "Your Game 2"),
    ],
)
def test_a_name_as_people_type_it_gives_a_game(new, tmp_path, monkeypatch, typed, folder, game_id, title):
    result = new(typed)
    assert result.exit_code == 0, result.output
    module = game_id.replace("-", "_")
    assert f"sporefield dev {module}:game" in result.output
    project = tomllib.loads((tmp_path / folder / "pyproject.toml").read_text())["project"]
    assert project["entry-points"] == {"sporefield.games": {game_id: f"{module}:game"}}
    source = ast.parse((tmp_path / folder / module / "__init__.py").read_text())
    given = {node.arg: node.value for node in ast.walk(source) if isinstance(node, ast.keyword)}
    assert (given["id"].value, given["title"].value) == (game_id, title)

    monkeypatch.chdir(tmp_path / folder)
    for target in (f"{(tmp_path / folder).name}:game", game_id, f"./{module}/__init__.py:game"):
        assert read_target(target) == (module, "game")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (" ", "needs a name"),
        ("class", "keyword"),
        ("random", "module of Python's own"),
        ("Slime", "an installed game"),
        ("msgspec", "an installed package"),
        ("PyJWT", "an installed package"),
        ("tests", "part of the new folder"),
        ("2048", "start with a letter, as game-2048 does"),
        ("???", "start with a letter"),
        ("шашки", "letters a to z"),
        ("x" * 41, "40 characters"),
    ],
)
def test_a_name_that_cannot_work_is_refused_with_its_cause(new, tmp_path, typed, cause):
    result = new(typed)
    assert result.exit_code == 1
    assert cause in result.output
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_overwritten_but_an_empty_folder_is_used(new, tmp_path):
    (tmp_path / "full").mkdir()
    (tmp_path / "full/README.md").write_text("mine")
    (tmp_path / "file").write_text("mine")
    (tmp_path / "empty/.git").mkdir(parents=True)
    assert "exists already" in new("full").output
    assert "exists already" in new("file").output
    assert "Cannot write file/dice" in new("file/dice").output
    assert [path.read_text() for path in (*(tmp_path / "full").iterdir(), tmp_path / "file")] == ["mine"] * 2
    assert new("empty").exit_code == 0
    assert (tmp_path / "empty/.gitignore").is_file()


@pytest.mark.slow
async def test_the_new_game_passes_its_tests_and_installs_with_its_page(new, tmp_path, start_node):
    new("high-card")
    folder, installed = tmp_path / "high-card", tmp_path / "installed"
    assert " passed" in run(f"{sys.prefix}/bin/pytest", cwd=folder)
    pip = [sys.executable, "-m", "pip", "install", "--no-build-isolation", "--no-index"]
    run(*pip, "--target", installed, ".", cwd=folder)
    assert {path.name for path in (installed / "high_card/page").iterdir()} == {"index.js", "style.css"}

    node = start_node("--games", "high-card", env={"PYTHONPATH": installed})
    async with Client(node.url) as client:
        (game,) = (await client.request("games"))["games"]
        assert (game["game"], game["page"]) == ("high-card", "/games/high-card/index.js")
        room = await client.create("high-card")
        await room.act({"type": "add_ai", "level": "hard"})
        await room.act({"type": "start"})
        await room.act({"type": "place", "size": room.view["match"]["hand"][0]})
        await room.wait_for(lambda room: len(room.view["match"]["stacked"]) == 2)
