"""The games that a node knows, and those of them that its site offers.

Installed games are found through the `sporefield.games` entry points.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal, get_args, get_origin

import msgspec

from sporefield.engine import Game, Refused, Settings
from sporefield.room.actions import ROOM_ACTIONS
from sporefield.room.text import quoted
from sporefield.room.validation_text import in_players_words

FEATURED_BY_DEFAULT = "sporefield"


@dataclass(frozen=True)
class Catalog:
    offered: tuple[str, ...] = ()
    """The ids of the games in which a room can be opened, the featured one first. Empty for all installed."""
    given: Mapping[str, Game] = field(default_factory=dict)
    """Games that are not installed. Each stands in for any installed game of its id."""


_ALL_INSTALLED = Catalog()
# Not a plain global, because two nodes in one process may have different games of one id.
_current = ContextVar("catalog", default=_ALL_INSTALLED)
current = _current.get
_loaded: dict[str, Game] = {}


@contextmanager
def using(catalog: Catalog) -> Iterator[None]:
    """For this block, and for every task and callback that begins in it."""
    token = _current.set(catalog)
    try:
        yield
    finally:
        _current.reset(token)


@cache
def _entry_points() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="sporefield.games")}


def installed_ids() -> list[str]:
    return sorted(_entry_points(), key=lambda name: name != FEATURED_BY_DEFAULT)


def game_ids() -> list[str]:
    """The games on offer, the featured one first."""
    return list(current().offered) or installed_ids()


def known_game_ids() -> list[str]:
    """Also those that are not on offer, whose matches still finish and whose replays still open."""
    return list(dict.fromkeys([*game_ids(), *installed_ids()]))


def known_games() -> list[Game]:
    """Less any that is not on offer and does not load."""
    games = [find_game(name) for name in game_ids()]
    for name in known_game_ids()[len(games) :]:
        with suppress(Exception):
            games.append(find_game(name))
    return games


def check_actions(game: Game) -> None:
    if taken := game.actions.keys() & ROOM_ACTIONS.keys():
        raise TypeError(f"{game.id} declares the action “{min(taken)}”, which belongs to the room")


def register(game: Game) -> None:
    """Make a game known to this process without installing it."""
    check_actions(game)
    _loaded[game.id] = game


def find_game(name: str) -> Game:
    """Any that the node knows, whether or not it is on offer."""
    given = current().given
    if game := given.get(name) or _loaded.get(name):
        return game
    game_id = _id_among(known_game_ids(), name)
    if game_id in given:
        return given[game_id]
    game = load_installed(game_id)
    register(game)
    return game


def find_offered(name: str) -> Game:
    """A game in which a room can be opened."""
    return find_game(_id_among(game_ids(), name))


def load_installed(game_id: str) -> Game:
    entry = _entry_points()[game_id]
    game = entry.load()
    if not isinstance(game, Game) or game.id != entry.name:
        raise TypeError(f"the entry point {entry.value} must be a Game whose id is “{entry.name}”")
    check_actions(game)
    return game


def _id_among(ids: list[str], name: str) -> str:
    wanted = "".join(name.split()).casefold()
    if found := name if name in ids else next((one for one in ids if one.casefold() == wanted), None):
        return found
    raise Refused(f"There is no game {quoted(name)}. The games are: {', '.join(game_ids())}.", "not_found")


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


def quick_match_seats(game: Game) -> int | None:
    """The game's default number, but at least two; None if it cannot be played by so many."""
    try:
        return read_settings(game, {"seats": max(2, game.settings().seats)}).seats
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
        "quick_match": quick_match_seats(game) is not None,
        "quick_match_seats": quick_match_seats(game),
    }


def _describe_version(game: Game, folder: str) -> dict[str, object]:
    return {
        "version": game.version,
        "actions": {name: _schema(action, without="type") for name, action in game.actions.items()},
        "page": game.page and f"/games/{folder}/index.js",
    }


def _declared_choices(annotation: Any, seen: set[type]) -> Iterator[list[Any]]:
    """The values of each `Literal` and `Enum` in a type, in their author's order."""
    if get_origin(annotation) is Literal:
        yield list(get_args(annotation))
    elif isinstance(annotation, type) and issubclass(annotation, Enum):
        yield [member.value for member in annotation]
    elif isinstance(annotation, type) and issubclass(annotation, msgspec.Struct) and annotation not in seen:
        seen.add(annotation)
        for member in msgspec.structs.fields(annotation):
            yield from _declared_choices(member.type, seen)
    else:
        for part in get_args(annotation):
            yield from _declared_choices(part, seen)


def _schema(kind: type, without: str = "") -> dict[str, Any]:
    (top,), components = msgspec.json.schema_components([kind], ref_template="{name}")
    # msgspec sorts them, and a form should show them as they were written.
    declared = {frozenset(choices): choices for choices in _declared_choices(kind, set())}

    def inline(node: Any, within: tuple[str, ...]) -> Any:
        if isinstance(node, list):
            return [inline(item, within) for item in node]
        if not isinstance(node, dict):
            return node
        fields = {key: inline(value, within) for key, value in node.items() if key != "$ref"}
        if isinstance(choices := node.get("enum"), list):
            fields["enum"] = declared.get(frozenset(choices), choices)
        name = node.get("$ref")
        # A type that contains itself has no finite form, so its inner occurrence accepts anything.
        return (
            fields if name is None or name in within else inline(components[name], (*within, name)) | fields
        )

    schema: dict[str, Any] = inline(top, ())
    schema["properties"].pop(without, None)
    schema["required"] = [name for name in schema.get("required", []) if name != without]
    return schema
