import json
import subprocess

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from sporefield.cli.schema import command
from sporefield.engine import Budget, Event
from sporefield.engine.views import plain
from sporefield.room.catalog import find_game
from sporefield.testing import LocalMatch
from tests.support.node import SPOREFIELD

ROOM_EVENTS = {
    kind.__struct_config__.tag
    for kind in Event.__subclasses__()
    if kind.__module__.startswith("sporefield.room")
}

RULES = """
import msgspec
from sporefield.engine import Action, Event, Game, Phase
{imports}

class State(msgspec.Struct):
    pass

class Side(msgspec.Struct):
    team: int = 0

class Bid(Action, frozen=True):
    count: int

class Match(Phase[State, None]):
    id = "match"
    actions = (Bid,)

{more}

game = Game("dice", "Dice", Match, seat_options=Side)
"""


def schema(game):
    result = CliRunner().invoke(command, [game])
    assert result.exit_code == 0, result.output
    printed = json.loads(result.stdout)
    Draft202012Validator.check_schema(printed)
    return Draft202012Validator(printed)


def run_in(folder, target, files):
    """In a process of its own, since it imports from the folder."""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    return subprocess.run([SPOREFIELD, "schema", target], cwd=folder, capture_output=True, text=True)


class Recorded(LocalMatch):
    def act_for_ai(self, turn, action):
        self.actions.append(plain(action))
        return super().act_for_ai(turn, action)


@pytest.mark.parametrize(
    ("name", "settings", "actions", "events"),
    [
        ("sporefield", {}, {"move"}, {"round_start", "moved", "reveal", "placed", "spread", "round_end"}),
        ("slime", {"seats": 1}, {"steer", "choose"}, {"triggered", "fight_start", "struck", "fight_end"}),
    ],
)
def test_what_a_real_match_sends_and_hears_fits_the_schema(name, settings, actions, events):
    game, validator = find_game(name), schema(name)
    match = Recorded(game, settings, levels=[next(iter(game.levels))] * settings.get("seats", 2))
    match.actions, heard = [], plain(match.changes[0].events)
    while not (match.outcome or events <= {event["kind"] for event in heard}):
        heard += match.advance(Budget(steps=1))

    assert actions <= {action["type"] for action in match.actions}
    assert events <= {event["kind"] for event in heard}
    validator.validate({"settings": match.view()["settings"], "seat_options": None})
    for action in match.actions:
        validator.validate({"action": action})
    for event in heard:
        assert validator.is_valid({"event": event}) != (event["kind"] in ROOM_EVENTS), event


@pytest.mark.parametrize(
    "wrong",
    [
        {"settings": {"seats": 99}},
        {"settings": {"colour": "red"}},
        {"action": {"type": "move", "place": "here"}},
        {"action": {"type": "steer", "dx": 0, "dy": 0}},
        {"event": {"kind": "moved"}},
        {"event": {"kind": "fight_start", "group": "bats"}},
    ],
)
def test_what_is_wrong_or_another_games_does_not_fit(wrong):
    find_game("slime")
    assert not schema("Spore Field").is_valid(wrong)


def test_a_package_that_is_not_installed_gets_its_own_events_and_not_its_neighbours(tmp_path):
    event = "from sporefield.engine import Event\nclass {}(Event):\n    seat: int\n    extra: object = None\n"
    files = {
        "box/__init__.py": "from box import cards\nprint('Loading')",
        "box/cards.py": event.format("Dealt"),
        "box/news.py": event.format("Rolled"),
        "box/helpers.py": "from box import news\ndef roll(): ...",
        "box/dice.py": RULES.format(
            imports="from box.helpers import roll\nfrom library import Borrowed", more=""
        ),
        "library.py": event.format("Borrowed"),
    }
    result = run_in(tmp_path, "box.dice:game", files)
    validator = Draft202012Validator(json.loads(result.stdout))
    kinds = ("borrowed", "dealt", "rolled")
    assert [validator.is_valid({"event": {"kind": kind, "seat": 0}}) for kind in kinds] == [True, False, True]
    assert validator.is_valid({"seat_options": {"team": 1}, "action": {"type": "bid", "count": 2}})
    assert not validator.is_valid({"seat_options": {"team": "red"}})


def test_a_game_without_events_has_a_valid_schema(tmp_path):
    printed = json.loads(run_in(tmp_path, "dice:game", {"dice.py": RULES.format(imports="", more="")}).stdout)
    Draft202012Validator.check_schema(printed)
    assert not Draft202012Validator(printed).is_valid({"event": {"kind": "any"}})


@pytest.mark.parametrize(
    ("target", "more", "cause"),
    [
        ("chess", "", "There is no game “chess”"),
        ("dise:game", "", "dise"),
        ("dice:Bid", "", "Game"),
        ("dice:game", "class Odd(Event):\n    what: State | Side", "The fields of Odd cannot be described"),
    ],
)
def test_a_failure_names_its_cause(tmp_path, target, more, cause):
    result = run_in(tmp_path, target, {"dice.py": RULES.format(imports="", more=more)})
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
