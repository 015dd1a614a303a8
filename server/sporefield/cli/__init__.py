"""The `sporefield` command. Each subcommand is a module here, imported only when it is used."""

from importlib import import_module

import click

COMMANDS = [
    "serve",
    "doctor",
    "new",
    "dev",
    "bot",
    "arena",
    "bench",
    "phases",
    "schema",
    "replay",
    "rooms",
    "players",
    "webhooks",
]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="sporefield")
def main() -> None:
    """A real-time multiplayer game server that saves every move before anyone hears of it."""
