"""`sporefield arena`."""

import os
from collections import Counter
from contextlib import closing, suppress
from functools import partial
from typing import Any

import click
import msgspec
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from sporefield.arena.plan import DEFAULT_STEPS, Allowance, Plan, read_players
from sporefield.arena.pool import play_all
from sporefield.arena.referee import MOST_STEPS, UNFINISHED, Result
from sporefield.arena.report import Report, Standing, report
from sporefield.cli.game_options import authors_game, settings_option, time_limit_option
from sporefield.engine import Game, Refused
from sporefield.room.catalog import complete_settings

SHOWN_FORFEITS = 5
"""Different messages for each player; the JSON has them all."""


@click.command("arena")
@click.argument("players", nargs=-1, required=True)
@click.option(
    "--game",
    metavar="GAME",
    help="An installed game's id, or MODULE:NAME in this folder. By default, the built-in competitive one.",
)
@settings_option
@click.option("--matches", "-n", type=click.IntRange(1, 1_000_000), default=100, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--jobs", "-j", type=click.IntRange(1, 1024), help="Processes. By default, one for each core.")
@click.option(
    "--steps",
    type=click.IntRange(1),
    help=f"A level's budget for a move.  [default: its own, or {DEFAULT_STEPS}]",
)
@click.option(
    "--seconds", type=click.FloatRange(0, min_open=True), help="A budget in time; not reproducible."
)
@time_limit_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every match, in place of the table.")
@click.option("--events", default="", metavar="KIND,...", help="Events to keep with each match in the JSON.")
def command(
    players: tuple[str, ...],
    game: str | None,
    settings: dict[str, Any],
    matches: int,
    seed: int,
    jobs: int | None,
    steps: int | None,
    seconds: float | None,
    time_limit: float,
    as_json: bool,
    events: str,
) -> None:
    """Play AI levels and bot files against each other, with no server.

    Each of PLAYERS is a level, a level with a budget of its own (LEVEL@2000 in steps, LEVEL@0.5s), or a
    Python file that defines move(view) (FILE:FUNCTION for another name). Seats rotate. With more players than
    seats, every group meets in turn; with fewer, they fill several seats.
    """
    chosen = authors_game(game)
    kinds = frozenset(events.lower().replace(",", " ").split())
    try:
        complete = complete_settings(chosen, settings)
        entered = read_players(chosen, list(players), Allowance(steps, seconds))
    except Refused as refusal:
        raise click.ClickException(refusal.message) from None
    plan = Plan(chosen.id, complete, entered, matches, seed, time_limit, kinds)
    results = _play(plan, jobs or _cores(), game)
    figures = report(plan, results, chosen.cooperative)
    if as_json:
        click.echo(msgspec.json.encode(figures))
    else:
        _print_table(chosen, figures)
    if len(results) < matches:
        click.echo(f"Interrupted after {len(results)} of {matches} matches.", err=True)
        raise SystemExit(130)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _play(plan: Plan, jobs: int, target: str | None) -> list[Result]:
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    results: list[Result] = []
    shown: dict[str, set[str]] = {player.name: set() for player in plan.players}
    coming = play_all(plan, jobs, partial(authors_game, target))
    with suppress(KeyboardInterrupt), progress, closing(coming):
        for result in progress.track(coming, plan.matches, description="Matches"):
            results.append(result)
            for forfeit in result.forfeits:
                name = plan.players[result.players[forfeit.seat]].name
                if forfeit.why not in shown[name] and len(shown[name]) < SHOWN_FORFEITS:
                    shown[name].add(forfeit.why)
                    console.print(f"Match {result.match}: {name} forfeits a turn: it {forfeit.why}")
    return results


def _print_table(game: Game, figures: Report) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    settings = ", ".join(f"{name}={value}" for name, value in figures.settings.items())
    console.print(f"{game.title}: {settings}; seed {figures.seed}", soft_wrap=True)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("Player", overflow="fold")
    for heading in ("Matches", "Won", "Drawn", "Lost", "Forfeits", "Score", "95% interval"):
        table.add_column(heading, justify="right", no_wrap=True)
    # A player in every seat wins whenever anyone does, which tells nothing unless they all play together.
    alone = len(figures.players) == 1 and len(figures.seats) > 1 and not game.cooperative
    if alone:
        name = figures.players[0].name
        console.print(f"{name} played every seat, so these are the results by seat.", soft_wrap=True)
    else:
        for standing in sorted(figures.players, key=lambda standing: -(standing.score or 0)):
            table.add_row(*_cells(standing))
        table.add_row()
    for standing in figures.seats:
        table.add_row(*_cells(standing), style=None if alone else "dim")
    console.print(table)
    reasons = Counter(result.reason for result in figures.matches)
    console.print("Ended by: " + ", ".join(f"{reason} {count}" for reason, count in reasons.most_common()))
    if UNFINISHED in reasons:
        console.print(
            f"An unfinished match was stopped after {MOST_STEPS:,} steps, and is lost for every seat."
        )


def _cells(standing: Standing) -> list[str]:
    counts = standing.matches, standing.wins, standing.draws, standing.losses, standing.forfeits
    score = "" if standing.score is None else f"{standing.score:.1%}"
    return [standing.name, *map(str, counts), score, "{:.1%} to {:.1%}".format(*standing.interval)]
