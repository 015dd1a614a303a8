"""`sporefield dev`."""

import click

from sporefield.cli.terminal import failure, say
from sporefield.config import Config
from sporefield.dev.messages import Load
from sporefield.dev.run import run
from sporefield.dev.target import NoSuchGame
from sporefield.store.errors import StartupError
from sporefield.web.settings.flags import setting


@click.command("dev")
@click.argument("target", metavar="MODULE:NAME")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=Config.port,
    show_default=True,
    help="The port of the site and the workbench, on 127.0.0.1.",
)
@setting(
    "--page",
    "A built page of the site to serve in place of the packaged one.",
    type=click.Path(exists=True, file_okay=False),
)
def command(target: str, port: int, page: str | None) -> None:
    """Serve a game from the current folder, with every seat on one page, and reload it on each save.

    MODULE:NAME is where its Game is, such as my_game:game. The id of an installed game will do too.
    """
    try:
        run(Load(target), port, page, _say_lines)
    except (StartupError, NoSuchGame) as error:
        raise failure(str(error)) from None


def _say_lines(text: str) -> None:
    for line in text.split("\n"):
        say(line)
