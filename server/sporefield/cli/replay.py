"""`sporefield replay`."""

from typing import BinaryIO

import click

from sporefield.cli import terminal
from sporefield.engine import Refused
from sporefield.replay.file import open_file
from sporefield.replay.json_text import MAX_FILE_BYTES
from sporefield.room.catalog import find_game
from sporefield.room.tape import MatchRecord


@click.command("replay")
@click.argument("file", type=click.File("rb"))
def command(file: BinaryIO) -> None:
    """Play a downloaded replay again under the rules, and check its result. FILE may be - for stdin."""
    try:
        record, _ = open_file(file.read(MAX_FILE_BYTES + 1))
    except Refused as refusal:
        raise terminal.failure(refusal.message) from None
    winners = " and ".join(record.entrants[seat].name for seat in record.winners)
    terminal.table(
        [
            ["Game", f"{find_game(record.game).title}, version {record.game_version}"],
            ["Settings", terminal.settings_line(record.settings)],
            *([f"Seat {seat}", _standing(record, seat)] for seat in range(len(record.entrants))),
            ["Played", f"{terminal.when(record.started)}, for {(record.ended - record.started) // 1000} s"],
            ["Result", f"{winners or 'Nobody'} won ({record.reason})"],
            ["Steps", record.steps],
        ]
    )
    terminal.say("Every step follows the rules, and gives the stated result.")


def _standing(record: MatchRecord, seat: int) -> str:
    figures = ("place", record.places), ("score", record.scores)
    told = ", ".join(f"{name} {values[seat]}" for name, values in figures if values)
    return record.entrants[seat].name + (f" ({told})" if told else "")
