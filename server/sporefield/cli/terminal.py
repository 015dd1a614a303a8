"""Prints text that users wrote. It goes out as plain text, never as markup or a terminal's commands."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import click
from rich.cells import cell_len, set_cell_size

_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: object) -> str:
    """Controls and direction marks are spelled out."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def say(text: str) -> None:
    click.echo(inert(text))


def failure(text: str) -> click.ClickException:
    return click.ClickException(inert(text))


def table(rows: Iterable[Sequence[object]]) -> None:
    """One line a row, however narrow the terminal, so that it can be piped."""
    cells = [[inert(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(map(set_cell_size, row, widths)).rstrip())


def when(milliseconds: int, seconds: bool = False) -> str:
    form = "%Y-%m-%d %H:%M:%S UTC" if seconds else "%Y-%m-%d %H:%M UTC"
    return datetime.fromtimestamp(milliseconds / 1000, UTC).strftime(form)


def settings_line(settings: dict[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in settings.items())
