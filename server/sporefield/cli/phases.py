"""`sporefield phases`."""

from collections.abc import Iterator
from typing import Any

import click

from sporefield.cli.game_options import authors_game
from sporefield.engine import Game, Phase
from sporefield.engine.phase import declared_phases
from sporefield.engine.vocabulary import type_name

PhaseClass = type[Phase[Any, Any]]


@click.command("phases")
@click.argument("game")
@click.option("--mermaid", is_flag=True, help="Print a Mermaid flowchart in place of text.")
def command(game: str, mermaid: bool) -> None:
    """Print a game's declared phase tree, with the actions that each phase takes.

    GAME is the id of an installed game, or MODULE:NAME in the current folder.
    """
    click.echo((as_mermaid if mermaid else as_text)(authors_game(game)))


def as_text(game: Game) -> str:
    rows = list(_rows((game.match,), "", ""))
    width = max(len(branch) for branch, _ in rows)
    return "\n".join(f"{branch:{width}}  {note}".rstrip() for branch, note in rows)


def _rows(path: tuple[PhaseClass, ...], stem: str, indent: str) -> Iterator[tuple[str, str]]:
    phase = path[-1]
    if phase in path[:-1]:
        yield stem + phase.id, "(nests itself, as above)"
        return
    yield stem + phase.id, _actions(phase)
    for child in phase.child_phases:
        last = child is phase.child_phases[-1]
        yield from _rows(
            (*path, child), indent + ("└─ " if last else "├─ "), indent + ("   " if last else "│  ")
        )


def as_mermaid(game: Game) -> str:
    # Numbered, because ids need only differ among siblings, and some ("end") are words of Mermaid's.
    nodes = {phase: f"p{number}" for number, phase in enumerate(declared_phases(game.match))}
    lines = ["flowchart TD"]
    for phase, node in nodes.items():
        label = phase.id + (f"<br/><i>{_actions(phase)}</i>" if phase.actions else "")
        lines.append('    {}["{}"]'.format(node, label.replace('"', "#quot;")))
    lines += [
        f"    {node} --> {nodes[child]}" for phase, node in nodes.items() for child in phase.child_phases
    ]
    return "\n".join(lines)


def _actions(phase: PhaseClass) -> str:
    return ", ".join(map(type_name, phase.actions))
