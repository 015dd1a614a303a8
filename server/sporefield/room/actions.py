"""The actions and events that every room has, whatever its game."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec

from sporefield.engine import Action, Event, Game, Refused
from sporefield.engine.vocabulary import type_name
from sporefield.room.text import quoted
from sporefield.room.validation_text import in_players_words

SeatNumber = Annotated[int, msgspec.Meta(ge=0)]
Departure = Literal["left", "kicked", "away"]
"""`away`: a watcher's last connection has closed."""


class Configure(Action, frozen=True):
    settings: dict[str, Any]


class AddAi(Action, frozen=True):
    level: str


class RemoveAi(Action, frozen=True):
    seat: SeatNumber


class Kick(Action, frozen=True):
    player: str


class Sit(Action, frozen=True):
    seat: SeatNumber | None = None


class Stand(Action, frozen=True):
    pass


class Ready(Action, frozen=True):
    ready: bool = True


class Start(Action, frozen=True):
    fit: bool | None = None


class Resign(Action, frozen=True):
    pass


class Autoplay(Action, frozen=True):
    level: str | None


class Claim(Action, frozen=True):
    seat: SeatNumber


class Replace(Action, frozen=True):
    seat: SeatNumber
    level: str


class Rematch(Action, frozen=True):
    rematch: bool | None = None


class ToLobby(Action, frozen=True):
    pass


class Chat(Action, frozen=True):
    text: str


class StillHere(Action, frozen=True, tag="room.here"):
    pass


class PickOptions(Action, frozen=True, tag="room.options"):
    options: dict[str, Any]
    seat: SeatNumber | None = None
    """The seat of an AI, for which the host picks."""


class Joined(Event):
    player: str
    name: str
    seat: int | None


class Left(Event):
    player: str
    name: str
    seat: int | None
    reason: Departure


class HostChanged(Event):
    player: str
    name: str


class Configured(Event, tag="room.configured"):
    settings: dict[str, Any]
    """Those that changed."""


class Unseated(Event, tag="room.unseated"):
    player: str
    name: str


class MatchStart(Event):
    pass


class Resigned(Event):
    seat: int


class Paused(Event, omit_defaults=True):
    milliseconds: int
    seat: int | None = None
    """The seat that the clock is waiting for, if it was not the whole service that was down."""


class Halted(Event):
    message: str


class Said(Event, tag="chat", omit_defaults=True):
    player: str
    name: str
    text: str
    at: int
    seat: int | None
    bot: bool = False


class MatchEnd(Event):
    winner: int | None
    winners: list[int]
    reason: str


SEATING = (AddAi, RemoveAi, Sit, Stand)
ANY_TIME = (Kick, Ready, Resign, Autoplay, Claim, Replace, Chat, StillHere)
ROOM_ACTIONS: Mapping[str, type[Action]] = {
    type_name(action): action
    for action in (*SEATING, *ANY_TIME, Configure, Start, Rematch, ToLobby, PickOptions)
}


def read_action(game: Game, data: Mapping[str, Any]) -> Action:
    name = data.get("type")
    if not isinstance(name, str):
        raise Refused("An action needs a “type”.", "bad_request")
    kind = game.actions.get(name) or ROOM_ACTIONS.get(name)
    if kind is None:
        raise Refused(f"{game.title} has no action {quoted(name)}.", "bad_request")
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise Refused(in_players_words(error, kind), "bad_request") from None
