"""Which version of its game a room plays."""

from contextlib import suppress
from typing import Any

from sporefield.engine import Game, Refused
from sporefield.room.catalog import complete_settings, find_game, stored_settings
from sporefield.room.state import RoomState


def game_of(state: RoomState) -> Game:
    """The version that the running match began with; between matches, the newest."""
    game = find_game(state.game)
    if state.recording is None:
        return game
    if state.extras.version > game.version:
        raise LookupError(f"the match needs version {state.extras.version} of {game.id}, not {game.version}")
    return version_played(state, game)


def version_played(state: RoomState, game: Game) -> Game:
    """In the running or last match. An older release stored no version, which means the oldest."""
    if state.extras.version == 1:
        return min((game, *game.older), key=lambda one: one.version)
    return game.at_version(state.extras.version)


def renew_settings(state: RoomState, game: Game) -> None:
    """Of settings that were chosen under an older version, keep those that this one allows."""
    if not game.older:
        return
    try:
        kept = complete_settings(game, state.settings)
    except Refused:
        kept = allowed_settings(game, state.settings)
    # The seats are as they were, even if the host must now change their number.
    state.settings = stored_settings(game, kept) | {"seats": len(state.seats)}


def allowed_settings(game: Game, settings: dict[str, Any]) -> dict[str, Any]:
    kept = complete_settings(game, {})
    for name, value in settings.items():
        with suppress(Refused):
            kept = complete_settings(game, kept | {name: value})
    return kept
