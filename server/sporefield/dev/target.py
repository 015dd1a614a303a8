"""Finds the game that `MODULE:NAME` names, in the current folder."""

import importlib
import os
import sys
from pathlib import Path
from typing import Any

from sporefield.dev.scaffold import id_for
from sporefield.engine import Game
from sporefield.room.catalog import check_actions, complete_settings, describe


class NoSuchGame(Exception):
    pass


def read_target(typed: str) -> tuple[str, str]:
    """The module and the name. The module may be typed as for `new`, or as a shell completes its path."""
    module, _, name = (part.strip() for part in typed.partition(":"))
    parts = Path(module.removesuffix(".py").removesuffix("__init__")).parts
    if parts[:1] == ("src",) and len(parts) > 1:
        parts = parts[1:]
    module, name = ".".join(parts), name or "game"
    meant = (module, *(one.replace("-", "_") for one in (module, id_for(module))))
    module = next(
        (one for one in meant if any(map(os.path.exists, (f"{one}.py", f"{one}/__init__.py")))), meant[1]
    )
    if not all(word.replace("-", "_").isidentifier() for word in (*module.split("."), name)):
        raise NoSuchGame(f"“{typed}” is not MODULE:NAME. In the game's folder, try one such as my_game:game.")
    return module, name


def load_game(module_name: str, name: str) -> Game:
    """Raises `NoSuchGame`, or whatever the game's code does."""
    here = Path.cwd()
    sys.path[:0] = [str(here), str(here / "src")]
    importlib.invalidate_caches()
    top = module_name.partition(".")[0]
    if top in sys.modules and top != __name__.partition(".")[0]:
        raise NoSuchGame(f"“{top}” is also the name of a module that the server uses. Rename yours.")
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        if not f"{module_name}.".startswith(f"{error.name}."):
            raise
        raise NoSuchGame(f"There is no module “{module_name}” in {here}.{_way_in(top)}") from None
    game = getattr(module, name, None)
    if not isinstance(game, Game):
        games = [f"{module_name}:{key}" for key, value in vars(module).items() if isinstance(value, Game)]
        advice = f" Try {' or '.join(games)}." if games else _way_in(top)
        raise NoSuchGame(f"The module “{module_name}” has no Game named “{name}”.{advice}")
    check_actions(game)
    complete_settings(game, {})
    describe(game)
    return game


def _way_in(module: str) -> str:
    folders = (Path(module), Path(module.replace("_", "-")))
    inside = next((folder for folder in folders if (folder / "pyproject.toml").is_file()), None)
    return f" Run this inside the folder {inside}." if inside else ""


class FilesRead:
    """Notes the files that a block reads, so that a change to a list of words reloads the game too."""

    def __init__(self) -> None:
        self._read: set[str] = set()
        self._written: set[str] = set()
        self._noting = False
        sys.addaudithook(self._note)

    def __enter__(self) -> None:
        self._known, self._noting = set(sys.modules), True

    def __exit__(self, *_: object) -> None:
        self._noting = False
        for name in sys.modules.keys() - self._known:
            if isinstance(file := getattr(sys.modules[name], "__file__", None), str):
                self._read.add(file)

    def paths(self) -> list[str]:
        # A file that loading writes would set off the next load, for ever.
        return sorted({os.path.realpath(path) for path in self._read - self._written})

    def _note(self, event: str, args: tuple[Any, ...]) -> None:
        if self._noting and event == "open" and not isinstance(args[0], int):
            writes = args[2] & (os.O_WRONLY | os.O_RDWR)
            (self._written if writes else self._read).add(os.path.abspath(os.fsdecode(args[0])))
