"""Which games a site offers, from what its operator has typed or passed."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from sporefield.engine import Game
from sporefield.room.catalog import Catalog, check_actions, installed_ids, load_installed
from sporefield.room.text import quoted
from sporefield.store.errors import StartupError


def choose_games(wanted: Sequence[str | Game]) -> Catalog:
    """Each is a game, or names installed ones. With none, all that are installed. Raises `StartupError`."""
    games: dict[str, Game] = {}
    for one in wanted or installed_ids():
        for game in [one] if isinstance(one, Game) else map(_load, _read_names(one)):
            if games.setdefault(game.id, game) is not game:
                raise StartupError(f"Two different games have the id “{game.id}”.")
    given = {game.id: game for game in games.values() if not _is_installed(game)}
    for game in given.values():
        try:
            check_actions(game)
        except TypeError as error:
            raise StartupError(f"The game {error}.") from None
    return Catalog(tuple(games), given)


def _read_names(typed: str) -> list[str]:
    """One game's id or title, or several with spaces between them."""
    if found := _installed_as(typed):
        return [found]
    several = [found for word in typed.split() if (found := _installed_as(word))]
    if not several or len(several) < len(typed.split()):
        raise StartupError(
            f"--games names {quoted(typed)}, which is not installed. "
            f"The installed games are: {', '.join(installed_ids())}."
        )
    return several


def _installed_as(typed: str) -> str | None:
    ids = installed_ids()
    if typed in ids:
        return typed
    wanted = _letters(typed)
    found = [one for one in ids if _letters(one) == wanted] or [one for one in ids if _title(one) == wanted]
    if len(found) > 1:
        raise StartupError(f"--games names {quoted(typed)}, which could be {' or '.join(found)}.")
    return found[0] if found else None


def _title(game_id: str) -> str | None:
    with suppress(Exception):  # A game that nobody asks for may be broken.
        return _letters(load_installed(game_id).title) or None
    return None


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _load(game_id: str) -> Game:
    try:
        return load_installed(game_id)
    except Exception as error:
        raise StartupError(f"The installed game “{game_id}” does not load: {error!r}.") from None


def _is_installed(game: Game) -> bool:
    with suppress(Exception):
        return load_installed(game.id) is game
    return False
