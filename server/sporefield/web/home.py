"""How the home page shows a game: by its title and description, and by `home.json` if it has one."""

from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import msgspec

from sporefield.engine import Game, Refused
from sporefield.replay.json_text import read_json
from sporefield.room.catalog import read_settings
from sporefield.room.validation_text import in_words
from sporefield.store.errors import StartupError

FILE = "home.json"
MOST_BYTES = 64_000


class _File(msgspec.Struct, forbid_unknown_fields=True):
    headline: Annotated[str, msgspec.Meta(max_length=200)] | None = None
    pitch: Annotated[str, msgspec.Meta(max_length=1000)] | None = None
    alone: dict[str, Any] = {}
    tutorial: bool = False
    icon: str | None = None
    picture: str | None = None


class Home(msgspec.Struct):
    game: str
    title: str
    headline: str
    pitch: str
    alone: dict[str, Any]
    """The settings of a one-click match."""
    tutorial: bool
    icon: str | None
    """An address, as `picture` is."""
    picture: str | None


def home_of(game: Game) -> Home:
    """Raises `StartupError`."""
    path = game.page and game.page / FILE
    try:
        file = _read(path) if path and path.exists() else _File()
        if file.alone:
            read_settings(game, file.alone)
        icon, picture = (_address(game, name) for name in (file.icon, file.picture))
    except (Refused, OSError) as error:
        raise StartupError(f"Cannot use {path}: {error}") from None
    headline, pitch = file.headline or game.title, file.pitch or game.description
    return Home(game.id, game.title, headline, pitch, file.alone, file.tutorial, icon, picture)


def _read(path: Path) -> _File:
    if path.stat().st_size > MOST_BYTES:
        raise Refused(f"It can have at most {MOST_BYTES // 1000} KB.")
    try:
        return msgspec.convert(read_json(path.read_bytes()), _File)
    except msgspec.ValidationError as error:
        raise Refused(f"{in_words(error)}. Its fields are: {', '.join(_File.__struct_fields__)}.") from None


def _address(game: Game, name: str | None) -> str | None:
    if not name or game.page is None:
        return None
    inside = Path(name.strip().replace("\\", "/").lstrip("/"))
    if ".." in inside.parts or not (game.page / inside).is_file():
        raise Refused(f"There is no file “{name}” in its folder.")
    return quote(f"/games/{game.id}/{inside.as_posix()}")
