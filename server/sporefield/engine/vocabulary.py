"""What goes into a phase tree, and what comes out."""

import re
from typing import Literal

import msgspec

Code = Literal[
    "bad_request",
    "not_found",
    "forbidden",
    "room_full",
    "stale_phase",
    "illegal_action",
    "rate_limited",
    "unavailable",
]

NO_SEAT = -1


def wire_name(class_name: str) -> str:
    """`AddAi` is `add_ai` on the wire."""
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class Action(msgspec.Struct, frozen=True, tag_field="type", tag=wire_name):
    """Something that a player asks for. A subclass's fields are checked before any phase sees them."""


class Event(msgspec.Struct, tag_field="kind", tag=wire_name):
    """Something that happened. Everyone in the room is told, unless `emit` names some seats."""


class Actor(msgspec.Struct, frozen=True):
    """Who acts. A game's phases only ever meet actors whose seat is still in the match."""

    player: str
    seat: int = NO_SEAT


class Refused(Exception):
    """Raise it to turn a request down. The sender reads the message, and nothing changes."""

    def __init__(self, message: str, code: Code = "illegal_action") -> None:
        super().__init__(message, code)
        self.message = message
        self.code: Code = code

    def __str__(self) -> str:
        return self.message


def type_name(action: type[Action]) -> str:
    return str(action.__struct_config__.tag)
