"""Prints, as JSON, the part of the surface that can be read without a node.

The build in question runs this file, so it imports no test code and only public names of the product.
`surface.py` explains the facts.
"""

import ast
import importlib.util
import inspect
import json
import pkgutil
import re
import typing
from importlib.metadata import entry_points
from pathlib import Path

import click
import msgspec
from msgspec import inspect as types

import sporefield
from sporefield.engine import Action, Budget, Event, Refused
from sporefield.testing import LocalMatch

PUBLIC_MODULES = [f"sporefield.{name}" for name in ("client", "engine", "games.spore", "server", "testing")]
# Only the product makes a Phase, a Room or a Position, and the docs name none of the others.
INTERNAL = (
    "Phase.__init__",
    "Room.__init__",
    "Position.__init__",
    "LocalMatch.machine",
    "LocalMatch.changes",
)
GAMES = {point.name: point for point in entry_points(group="sporefield.games")}
PLAIN = (bool, int, float, str, type(None))


def signature(function):
    def describe(one):
        if one.default is one.empty:
            return [one.name, one.kind.name]
        return [one.name, one.kind.name, one.default if isinstance(one.default, PLAIN) else "..."]

    parameters = inspect.signature(function).parameters.values()
    return {"signature": list(map(describe, parameters)), "is": inspect.iscoroutinefunction(function)}


def members(cls):
    for base in cls.__mro__:
        if base.__module__.startswith("sporefield"):
            yield from (*vars(base), *inspect.get_annotations(base))
            for node in ast.walk(ast.parse(inspect.getsource(base))):
                match node:
                    case ast.Attribute(value=ast.Name(id="self"), ctx=ast.Store()):
                        yield node.attr


def python_names():
    for module in map(importlib.import_module, filter(importlib.util.find_spec, PUBLIC_MODULES)):
        for name in getattr(module, "__all__", ()):  # A release may be older than a module's promise.
            value, label = getattr(module, name), f"python {module.__name__}.{name}"
            if not inspect.isclass(value):
                yield label, signature(value) if inspect.isfunction(value) else {}
                continue
            yield label, {"has": [base.__name__ for base in value.__mro__ if base.__module__ == "builtins"]}
            if issubclass(value, msgspec.Struct):
                yield f"{label}()", signature(value)
            for member in set(members(value)):
                special = member in ("__init__", "__aenter__", "__aexit__")
                if f"{name}.{member}" in INTERNAL or (member.startswith("_") and not special):
                    continue
                held = getattr(value, member, None)
                ours = inspect.isroutine(held) and getattr(held, "__module__", "").startswith("sporefield")
                if ours and not hasattr(held, "__set_name__"):
                    yield f"{label}.{member}", signature(held)
                elif not special:
                    yield f"{label}.{member}", {}
    yield "error codes", {"has": list(typing.get_args(typing.get_type_hints(Refused.__init__)["code"]))}


def commands(command, path):
    context = click.Context(command)
    flags = [one.opts[0] for one in command.params if one.required and isinstance(one, click.Option)]
    arguments = [one for one in command.params if isinstance(one, click.Argument)]
    places = [f"argument {index}" for index, one in enumerate(arguments) if one.required]
    yield f"command {path}", {"needs": flags + places}
    for one in command.params:
        default = one.to_info_dict()["default"]
        fact = {"is": [default if isinstance(default, PLAIN) else "...", one.nargs, one.multiple]}
        fact |= {"has": [*map(str, getattr(one.type, "choices", ()))]}
        fact |= {bound: getattr(one.type, bound, None) for bound in ("min", "max")}
        if isinstance(one, click.Argument):
            yield f"command {path}, argument {arguments.index(one)}", fact
            continue
        for flag in (*one.opts, *one.secondary_opts):
            yield f"command {path} {flag}", fact | {"is": [*fact["is"], one.is_flag]}
        if one.envvar:
            yield f"variable {one.envvar} of {path}", {"is": one.opts[0]}
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), f"{path} {name}")


def declared(label, kind, incoming):
    """A msgspec type and all within it. What comes in must stay as lenient; what goes out must stay there."""

    def alternatives(one):
        if isinstance(one, types.Metadata):
            return alternatives(one.type)
        return (
            [x for part in one.types for x in alternatives(part)]
            if isinstance(one, types.UnionType)
            else [one]
        )

    fact = {"has": []}
    for one in alternatives(kind):
        if isinstance(one, types.LiteralType):
            fact["has"] += one.values
        elif isinstance(one, types.CollectionType):
            fact["has"].append("list")
            yield from declared(f"{label}[]", one.item_type, incoming)
        else:
            fact["has"].append(type(one).__name__.removesuffix("Type").lower())
        if incoming and isinstance(one, types.IntType | types.FloatType):
            fact |= {
                "min": one.ge if one.gt is None else one.gt + 1,
                "max": one.le if one.lt is None else one.lt - 1,
            }
        elif incoming and hasattr(one, "max_length"):
            fact |= {"min": one.min_length, "max": one.max_length}
        if isinstance(one, types.StructType):
            if incoming:
                fact["needs"] = [field.encode_name for field in one.fields if field.required]
            for field in one.fields:
                yield from declared(f"{label}.{field.encode_name}", field.type, incoming)
                if incoming and isinstance(field.default, PLAIN):
                    yield f"{label}.{field.encode_name} default", {"is": field.default}
    yield label, fact


def structs():
    """Requests, actions and events, in whichever modules they are."""
    for found in pkgutil.walk_packages(sporefield.__path__, "sporefield."):
        if found.name.endswith("__main__"):
            continue
        game = next((name for name, point in GAMES.items() if found.name.startswith(point.module)), "room")
        for cls in vars(importlib.import_module(found.name)).values():
            if not (
                inspect.isclass(cls) and issubclass(cls, msgspec.Struct) and cls.__module__ == found.name
            ):
                continue
            tag, bases = cls.__struct_config__.tag, cls.__mro__[1:]
            if Action in bases:
                yield from declared(f"action {game} {tag}", types.type_info(cls), incoming=True)
            elif Event in bases:
                yield from declared(f"event {game} {tag}", types.type_info(cls), incoming=False)
            elif "Request" in [base.__name__ for base in bases]:
                yield from declared(f"request {tag}", types.type_info(cls), incoming=True)


def games():
    for name, point in GAMES.items():
        game = point.load()
        yield f"game {name} levels", {"has": list(game.levels)}
        yield from declared(f"settings {name}", types.type_info(game.settings), incoming=True)
        for query, asked in game.queries.items():
            yield f"query {name} {query} scope", {"is": asked.scope}
            yield from declared(f"query {name} {query}", types.type_info(asked.args), incoming=True)


def views():
    """What a seat sees during a whole seeded match of each game. A node would take minutes over Slime."""
    for name, point in GAMES.items():
        game = point.load()
        levels = [next(level for level, ai in reversed(game.levels.items()) if not ai.seconds)] * 2
        match, seen, phases = LocalMatch(game, {"seats": 2}, levels=levels), [], set()
        while match.outcome is None:
            match.advance(Budget(steps=1))
            seen.append(match.view(0)["match"])
            phases.add("/".join(match.phase))
        yield name, {"phases": sorted(phases), "views": seen}


def variables():
    """Those that no flag stands for."""
    source = "".join(path.read_text() for path in Path(sporefield.__path__[0]).rglob("*.py"))
    for name in re.findall(r'"((?:SPOREFIELD|XDG)_[A-Z_]+)"', source):
        yield f"variable {name}", {}


if __name__ == "__main__":
    (program,) = entry_points(group="console_scripts", name="sporefield")
    facts = dict(
        [*python_names(), *commands(program.load(), "sporefield"), *structs(), *games(), *variables()]
    )
    print(json.dumps({"facts": facts, "matches": dict(views())}))
