"""What each seat picks before a match, such as a team. A pick belongs to its player, whatever their seat."""

from collections.abc import Mapping
from typing import Any

import msgspec

from sporefield.engine import Game, Refused
from sporefield.room.state import RoomState, Seat
from sporefield.room.text import quoted
from sporefield.room.validation_text import in_players_words

MOST_BYTES = 1000
"""Of one seat's options. Every commit stores them again."""


def read_options(game: Game, options: Mapping[str, Any]) -> dict[str, Any]:
    """Checked, with a default for each one that is missing."""
    kind = game.seat_options
    if kind is None:
        raise Refused(f"{game.title} has no seat options.", "bad_request")
    known = kind.__struct_encode_fields__
    for name in options:
        if name not in known:
            raise Refused(
                f"{game.title} has no seat option {quoted(name)}. It has: {', '.join(known)}.", "bad_request"
            )
    try:
        complete = _as_data(msgspec.convert(options, kind))
    except msgspec.ValidationError as error:
        raise Refused(in_players_words(error, kind), "bad_request") from None
    if len(msgspec.msgpack.encode(complete)) > MOST_BYTES:
        raise Refused(f"A seat's options may take at most {MOST_BYTES} bytes.", "bad_request")
    return complete


def options_of(state: RoomState, game: Game, seat: Seat) -> msgspec.Struct | None:
    kind = game.seat_options
    if kind is None:
        return None
    picked = state.extras.options.get(seat.player, {})
    try:
        return msgspec.convert(picked, kind)
    except msgspec.ValidationError:  # They were picked under another version of the game.
        return kind()


def shown_options(state: RoomState, game: Game, seat: Seat) -> dict[str, Any] | None:
    options = options_of(state, game, seat)
    return None if options is None else _as_data(options)


def pick(state: RoomState, game: Game, seat: Seat, changes: Mapping[str, Any]) -> None:
    former = shown_options(state, game, seat) or {}
    state.extras.options[seat.player] = read_options(game, {**former, **changes})


def _as_data(options: msgspec.Struct) -> dict[str, Any]:
    """Field by field, because the class may leave its defaults out when it is encoded whole."""
    fields = zip(options.__struct_encode_fields__, msgspec.structs.astuple(options), strict=True)
    return {name: msgspec.to_builtins(value) for name, value in fields if value is not msgspec.UNSET}
