"""Finds the game that an author names: an installed one, or `MODULE:NAME` in the current folder."""

import importlib
import os
import sys
from pathlib import Path
from typing import Any

from sporefield.dev.scaffold import id_for
from sporefield.engine import Game, Refused
from sporefield.room.catalog import check_actions, complete_settings, describe, find_game, register


class NoSuchGame(Exception):
    pass


def find_target(typed: str, *, folder_first: bool = False) -> Game:
    """`folder_first` settles a bare name that is both here and installed.

    Raises `NoSuchGame`, or whatever the game's code does.
    """
    if ":" not in typed and not (folder_first and _is_here(typed)):
        try:
            return find_game(typed)
        except Refused as refusal:
            if not _is_here(typed):
                advice = _way_in(typed) or " For one that is not installed, give MODULE:NAME in its folder."
                raise NoSuchGame(refusal.message + advice) from None
    game = _load_game(*read_target(typed))
    register(game)
    return game


def _is_here(typed: str) -> bool:
    try:
        path = read_target(typed)[0].replace(".", "/")
    except NoSuchGame:
        return False
    return any(_is_module(f"{root}/{path}") for root in (".", "src"))


def _is_module(path: str) -> bool:
    return os.path.exists(f"{path}.py") or os.path.exists(f"{path}/__init__.py")


def read_target(typed: str) -> tuple[str, str]:
    """The module and the name. The module may be typed as for `new`, or as a shell completes its path."""
    module, _, name = (part.strip() for part in typed.partition(":"))
    parts = Path(module.removesuffix(".py").removesuffix("__init__")).parts
    if parts[:1] == ("src",) and len(parts) > 1:
        parts = parts[1:]
    module, name = ".".join(parts), name or "game"
    meant = (module, *(one.replace("-", "_") for one in (module, id_for(module))))
    module = next(filter(_is_module, meant), meant[1])
    if not all(word.replace("-", "_").isidentifier() for word in (*module.split("."), name)):
        raise NoSuchGame(f"“{typed}” is not MODULE:NAME. In the game's folder, try one such as my_game:game.")
    return module, name


def _load_game(module_name: str, name: str) -> Game:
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
    inside = next((folder for folder in folders if os.path.isfile(folder / "pyproject.toml")), None)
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
