"""`sporefield new`."""

import os
import shlex
from pathlib import Path

import click

from sporefield.cli.terminal import failure, say, table
from sporefield.dev.scaffold import CannotScaffold, write_game


@click.command("new")
@click.argument("name")
def command(name: str) -> None:
    """Write the folder NAME: a small game with its own page, an AI and tests, to change into yours."""
    if not name.strip():
        raise failure("The game needs a name, as in: sporefield new my-game")
    folder = Path(os.path.normpath(os.path.expanduser(name.strip())))
    try:
        names = write_game(folder)
    except CannotScaffold as error:
        raise failure(str(error)) from None
    say(f"Wrote {names.title}, with the id {names.id}, in {folder}. Next:")
    steps = {
        f"cd {shlex.quote(str(folder))}": "",
        f"sporefield dev {names.module}:game": "# play it, and edit it while it runs",
        "pytest": "# test it",
        "pip install .": "# install it, and then let a friend in:",
    }
    table(("", *step) for step in steps.items())
    say(f"  sporefield serve --games {names.id} --host 0.0.0.0")
