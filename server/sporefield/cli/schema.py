"""`sporefield schema`."""

import inspect
import sys
from collections.abc import Iterator
from typing import Any

import click
import msgspec

from sporefield.cli.game_options import authors_game
from sporefield.engine import Event, Game
from sporefield.engine.phase import declared_phases

DIALECT = "https://json-schema.org/draft/2020-12/schema"


@click.command("schema")
@click.argument("game")
def command(game: str) -> None:
    """Print a JSON Schema of a game's settings, seat options, actions and events.

    GAME is the id of an installed game, or MODULE:NAME in the current folder.
    """
    schema = schema_of(authors_game(game))
    click.echo(msgspec.json.format(msgspec.json.encode(schema)))


def schema_of(game: Game) -> dict[str, Any]:
    actions, events = list(game.actions.values()), events_of(game)
    kinds = [game.settings, game.seat_options or type(None), *actions, *events]
    for kind in kinds:
        _require_describable(kind)
    (settings, options, *others), definitions = msgspec.json.schema_components(kinds, schema_hook=_any_value)
    _spell_out_tuples(definitions)
    return {
        "$schema": DIALECT,
        "title": "Game",
        "description": f"{game.title} ({game.id}), version {game.version}.",
        "type": "object",
        "properties": {
            "settings": settings,
            "seat_options": options,
            "action": _one_of(others[: len(actions)]),
            "event": _one_of(others[len(actions) :]),
        },
        "additionalProperties": False,
        "$defs": definitions,
    }


def _require_describable(kind: type) -> None:
    try:
        msgspec.json.schema(kind, schema_hook=_any_value)
    except (TypeError, NameError) as error:
        raise click.ClickException(f"The fields of {kind.__name__} cannot be described: {error}") from None


def _spell_out_tuples(node: object) -> None:
    """Tools that predate `prefixItems` read `items: false` as "no items". `maxItems` sets the same bound."""
    if isinstance(node, dict):
        if node.get("items") is False and node.get("prefixItems") and "maxItems" in node:
            node["items"] = {"anyOf": node["prefixItems"]}
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        _spell_out_tuples(child)


def _any_value(kind: type) -> dict[str, Any]:
    return {"description": f"Any value: its type in Python is {kind.__name__}."}


def _one_of(schemas: list[dict[str, Any]]) -> dict[str, Any] | bool:
    """An empty `anyOf` is not valid, and `false` is the schema that nothing fits."""
    return {"anyOf": schemas} if schemas else False


def events_of(game: Game) -> list[type[Event]]:
    """A game does not declare its events, so these are the ones that its phases' code can name."""
    modules = _modules_of(game)
    named = {id(value) for name in modules for value in vars(sys.modules[name]).values()}
    events = {kind for kind in _subclasses(Event) if kind.__module__ in modules or id(kind) in named}
    return sorted(events, key=lambda kind: (str(kind.__struct_config__.tag), kind.__module__))


def _modules_of(game: Game) -> set[str]:
    """Those that define its phases, and whatever they import from their own packages, however indirectly."""
    waiting = {base.__module__ for phase in declared_phases(game.match) for base in phase.__mro__}
    packages = {name.partition(".")[0] for name in waiting} - sys.stdlib_module_names
    found: set[str] = set()
    while waiting:
        name = waiting.pop()
        if name not in found and name in sys.modules and name.partition(".")[0] in packages:
            found.add(name)
            waiting.update(map(_home, vars(sys.modules[name]).values()))
    return found


def _home(value: object) -> str:
    return value.__name__ if inspect.ismodule(value) else str(getattr(value, "__module__", ""))


def _subclasses(kind: type[Event]) -> Iterator[type[Event]]:
    for subclass in kind.__subclasses__():
        yield subclass
        yield from _subclasses(subclass)
