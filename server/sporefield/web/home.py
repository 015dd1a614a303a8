"""How the home page shows a game: by its title and description, and by `home.json` if it has one."""

import logging
from typing import Annotated, Any
from urllib.parse import quote

import msgspec

from sporefield.engine import Game, Refused
from sporefield.replay.json_text import read_json
from sporefield.room.catalog import quick_match_seats, read_settings
from sporefield.room.text import quoted
from sporefield.room.validation_text import in_words
from sporefield.web.accent import Shades, shades_of
from sporefield.web.game_pages import HOME_FILE, PREFIX, GamePages

log = logging.getLogger(__name__)

MOST_BYTES = 64_000


class _File(msgspec.Struct, forbid_unknown_fields=True):
    headline: Annotated[str, msgspec.Meta(max_length=200)] | None = None
    pitch: Annotated[str, msgspec.Meta(max_length=1000)] | None = None
    alone: dict[str, Any] = {}
    tutorial: bool = False
    icon: str | None = None
    picture: str | None = None
    accent: str | None = None


class Home(msgspec.Struct):
    game: str
    title: str
    headline: str
    pitch: str
    alone: dict[str, Any]
    """The settings of a one-click match."""
    seats: int
    """Of that match."""
    ai: bool
    cooperative: bool
    quick_match_seats: int | None
    tutorial: bool
    icon: str | None
    """An address, as `picture` is."""
    picture: str | None
    accent: dict[str, Shades] | None
    """By theme."""


def home_of(game: Game, pages: GamePages) -> Home:
    try:
        file = _read(game, pages)
    except Refused as fault:
        cause = fault.message.removeprefix("This file is not a replay, or is damaged. ")
        log.warning("The %s of %s is not used. %s", HOME_FILE, game.id, cause)
        file = _File()
    return Home(
        game=game.id,
        title=game.title,
        headline=file.headline or game.title,
        pitch=file.pitch or game.description,
        alone=file.alone,
        seats=read_settings(game, file.alone).seats,
        ai=bool(game.levels),
        cooperative=game.cooperative,
        quick_match_seats=quick_match_seats(game),
        tutorial=file.tutorial,
        icon=_address(game, file.icon) if file.icon else None,
        picture=_address(game, file.picture) if file.picture else None,
        accent=shades_of(file.accent) if file.accent else None,
    )


def _read(game: Game, pages: GamePages) -> _File:
    if (asset := pages.find(_address(game, HOME_FILE))) is None:
        return _File()
    if len(asset.body) > MOST_BYTES:
        raise Refused(f"It can have at most {MOST_BYTES // 1000} KB.")
    try:
        file = msgspec.convert(read_json(asset.body), _File)
    except msgspec.ValidationError as error:
        fields = ", ".join(_File.__struct_fields__)
        raise Refused(f"It is malformed: {in_words(error)}. Its fields are: {fields}.") from None
    read_settings(game, file.alone)
    if file.accent:
        shades_of(file.accent)
    for image in (file.icon, file.picture):
        if image and pages.find(_address(game, image)) is None:
            raise Refused(f"It names {quoted(image)}, which is not in its folder.")
    return file


def _address(game: Game, file: str) -> str:
    return quote(f"{PREFIX}{game.id}/{file.strip().removeprefix('./')}")
