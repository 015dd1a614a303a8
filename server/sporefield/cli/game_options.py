"""The `--game` and `--set` options of the commands that play matches."""

import json
import sys
from contextlib import redirect_stdout
from typing import Any

import click

from sporefield.dev.target import NoSuchGame, find_target
from sporefield.engine import Game, Refused
from sporefield.room.catalog import find_game, game_ids


def named_game(name: str | None) -> Game:
    """Without a name, the competitive game that comes with this package, whatever else is installed."""
    try:
        if name is not None:
            return find_game(name)
        games = map(find_game, game_ids())
        return min(
            games, key=lambda game: (not game.match.__module__.startswith("sporefield."), game.cooperative)
        )
    except Refused as refusal:
        raise click.ClickException(refusal.message) from None


def authors_game(target: str | None) -> Game:
    """As `named_game`, or `MODULE:NAME` in the current folder."""
    if target is None:
        return named_game(None)
    try:
        # What the game prints as it loads must not end up in a file of the command's output.
        with redirect_stdout(sys.stderr):
            return find_target(target)
    except NoSuchGame as error:
        raise click.ClickException(str(error)) from None


def _read_settings(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    settings = {}
    for pair in given:
        name, equals, text = (part.strip() for part in pair.partition("="))
        if not (name and equals):
            raise click.BadParameter(f"“{pair}” is not NAME=VALUE, such as seats=3.")
        try:
            value = json.loads(text.lower() if text.lower() in ("true", "false") else text)
        except (ValueError, RecursionError):
            value = text
        settings[name.lower().replace("-", "_")] = value
    return settings


game_option = click.option("--game", metavar="ID", help="The game. By default, the built-in competitive one.")
settings_option = click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_read_settings,
    help="One of the game's settings. Repeat it for more.",
)
time_limit_option = click.option(
    "--time-limit",
    type=click.FloatRange(0, 3600, min_open=True),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="How long a bot file may think before it forfeits the turn.",
)
