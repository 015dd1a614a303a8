"""The installed games, found through the `sporefield.games` entry points."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import msgspec

from sporefield.engine import Game, Refused, Settings
from sporefield.room.actions import ROOM_ACTIONS
from sporefield.room.text import quoted
from sporefield.room.validation_text import in_players_words

_loaded: dict[str, Game] = {}


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="sporefield.games")}


def game_ids() -> list[str]:
    return list(_entry_points())


def register(game: Game) -> None:
    """Make a game known to this process without installing it."""
    if taken := game.actions.keys() & ROOM_ACTIONS.keys():
        raise TypeError(f"{game.id} declares the action “{min(taken)}”, which belongs to the room")
    _loaded[game.id] = game


def find_game(name: str) -> Game:
    if game := _loaded.get(name):
        return game
    wanted = "".join(name.split()).casefold()
    entry = next((entry for entry in _entry_points().values() if entry.name.casefold() == wanted), None)
    if entry is None:
        raise Refused(
            f"There is no game {quoted(name)}. The games are: {', '.join(game_ids())}.", "not_found"
        )
    game = entry.load()
    if not isinstance(game, Game) or game.id != entry.name:
        raise TypeError(f"the entry point {entry.value} must be a Game whose id is “{entry.name}”")
    register(game)
    return game


def read_settings(game: Game, settings: Mapping[str, Any]) -> Settings:
    known = game.settings.__struct_fields__
    for name in settings:
        if name not in known:
            raise Refused(
                f"{game.title} has no setting {quoted(name)}. It has: {', '.join(known)}.", "bad_request"
            )
    try:
        return msgspec.convert(settings, game.settings)
    except msgspec.ValidationError as error:
        raise Refused(in_players_words(error, game.settings), "bad_request") from None


def complete_settings(game: Game, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Checked, with a default for each one that is missing."""
    checked = read_settings(game, settings)
    # Field by field, because the class may leave its defaults out when it is encoded whole.
    values = msgspec.structs.asdict(checked).items()
    return {name: msgspec.to_builtins(value) for name, value in values if value is not msgspec.UNSET}


def stored_settings(game: Game, complete: Mapping[str, Any]) -> dict[str, Any]:
    """As a release that lacks the game's added settings can read them, while those hold their defaults."""
    return {
        name: value for name, value in complete.items() if (name, value) not in game.added_defaults.items()
    }


def shown_settings(game_id: str, stored: dict[str, Any]) -> dict[str, Any]:
    try:
        return find_game(game_id).added_defaults | stored
    except Exception:  # A room and a past match are still shown when their game is missing or fails to load.
        return stored


def read_level(game: Game, level: str) -> str:
    wanted = level.strip().casefold()
    for name in game.levels:
        if name.casefold() == wanted:
            return name
    known = f"Its levels are: {', '.join(game.levels)}." if game.levels else "It has no AI."
    raise Refused(f"{game.title} has no AI level {quoted(level)}. {known}", "bad_request")


def pairing_settings(game: Game) -> dict[str, Any] | None:
    """The defaults with two seats, as quick match plays; None if the game cannot be played by two."""
    try:
        return complete_settings(game, {"seats": 2})
    except Refused:
        return None


def describe(game: Game) -> dict[str, object]:
    """One entry of the reply to `games`."""
    return {
        "game": game.id,
        "title": game.title,
        "description": game.description,
        "settings": _schema(game.settings),
        "seat_options": game.seat_options and _schema(game.seat_options),
        **_describe_version(game, game.id),
        "older": [_describe_version(old, f"{game.id}@{old.version}") for old in game.older],
        "levels": [{"level": name, "description": level.description} for name, level in game.levels.items()],
        "queries": list(game.queries),
        "cooperative": game.cooperative,
        "coach": game.coach is not None,
        "quick_match": pairing_settings(game) is not None,
    }


def _describe_version(game: Game, folder: str) -> dict[str, object]:
    return {
        "version": game.version,
        "actions": {name: _schema(action, without="type") for name, action in game.actions.items()},
        "page": game.page and f"/games/{folder}/index.js",
    }


def _schema(kind: type, without: str = "") -> dict[str, Any]:
    (top,), components = msgspec.json.schema_components([kind], ref_template="{name}")

    def inline(node: Any, within: tuple[str, ...]) -> Any:
        if isinstance(node, list):
            return [inline(item, within) for item in node]
        if not isinstance(node, dict):
            return node
        fields = {key: inline(value, within) for key, value in node.items() if key != "$ref"}
        name = node.get("$ref")
        # A type that contains itself has no finite form, so its inner occurrence accepts anything.
        return (
            fields if name is None or name in within else inline(components[name], (*within, name)) | fields
        )

    schema: dict[str, Any] = inline(top, ())
    schema["properties"].pop(without, None)
    schema["required"] = [name for name in schema.get("required", []) if name != without]
    return schema
