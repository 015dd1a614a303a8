"""Writes a new game's folder from the template."""

import keyword
import re
import shutil
import sys
import unicodedata
from dataclasses import dataclass
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

from sporefield.room.catalog import game_ids

TEMPLATE = Path(__file__).with_name("game-template")
LONGEST_NAME = 40

_PLAIN = re.compile(r"[A-Za-z](?:[A-Za-z0-9_-]*[A-Za-z0-9])?")
_PLACEHOLDER = re.compile("your-game|your_game|Your Game")
_OWN_FOLDERS = ("tests", "dist")


class CannotScaffold(Exception):
    pass


@dataclass(frozen=True)
class Names:
    id: str
    title: str

    @property
    def module(self) -> str:
        return self.id.replace("-", "_")

    def fill(self, text: str) -> str:
        meant = {"your-game": self.id, "your_game": self.module, "Your Game": self.title}
        return _PLACEHOLDER.sub(lambda found: meant[found[0]], text)


def id_for(name: str) -> str:
    """A plain name is the id as it stands. Any other is made plain: “Liar's Dice” gives `liars-dice`."""
    bare = re.sub("['\u2019\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
    return name if _PLAIN.fullmatch(name) else "-".join(re.findall(r"[^\W_]+", bare))


def names_for(typed: str) -> Names:
    name = unicodedata.normalize("NFC", typed).strip()
    if len(name) > LONGEST_NAME:
        raise CannotScaffold(f"A game's name can have {LONGEST_NAME} characters, and this has {len(name)}.")
    game_id = id_for(name)
    if not game_id.isascii():
        raise CannotScaffold(
            f"“{name}” cannot be a game's id, which takes only the letters a to z, digits and hyphens. "
            "Choose such a name; you can then give the game any title."
        )
    if not game_id[:1].isalpha():
        example = f"game-{game_id}" if game_id else "my-game"
        raise CannotScaffold(f"A game's name must start with a letter, as {example} does.")
    # The title goes between double quotes, in Python and in a shell.
    words = "".join(c if c.isprintable() and c not in '"\\$`!_-' else " " for c in name).split()
    title = " ".join(words if " " in name else (word[0].upper() + word[1:] for word in words))
    names = Names(game_id, title[0].upper() + title[1:])
    if owner := _owner_of(names):
        raise CannotScaffold(f"“{game_id}” is taken by {owner}. Choose another name, such as my-{game_id}.")
    return names


def _owner_of(names: Names) -> str | None:
    module = names.module
    if names.id.casefold() in map(str.casefold, game_ids()):
        return "an installed game"
    if keyword.iskeyword(module):
        return "Python, in which it is a keyword"
    if module in sys.stdlib_module_names or module == "test":
        return "a module of Python's own"
    if module.casefold() in _OWN_FOLDERS or module == "conftest":
        return "a part of the new folder"
    # A folder with no code in it is found too, but has no origin.
    found = find_spec(module)
    # Installing the game would replace a package whose name differs only in case or hyphens.
    if (found and found.origin) or next(iter(distributions(name=names.id)), None):
        return "an installed package"
    return None


def write_game(folder: Path) -> Names:
    """The folder must be new or empty. Its last part names the game."""
    try:
        names = names_for(folder.absolute().name)
        existed = folder.exists()
        if existed and not (folder.is_dir() and all(entry.name == ".git" for entry in folder.iterdir())):
            raise CannotScaffold(f"{folder} exists already, and is left as it is. Choose another name.")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            _copy_template(folder, names)
        except OSError:
            if not existed:
                shutil.rmtree(folder, ignore_errors=True)
            raise
    except OSError as error:
        raise CannotScaffold(f"Cannot write {folder}: {(error.strerror or str(error)).lower()}.") from None
    return names


def _copy_template(folder: Path, names: Names) -> None:
    for source in TEMPLATE.rglob("*"):
        place = source.relative_to(TEMPLATE)
        if source.is_file() and not any(part.startswith((".", "__pycache__")) for part in place.parts):
            # Under its real name, this file would decide what goes into our own wheel.
            target = folder / (".gitignore" if place.name == "gitignore" else names.fill(str(place)))
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("x", encoding="utf-8") as file:
                file.write(names.fill(source.read_text(encoding="utf-8")))
