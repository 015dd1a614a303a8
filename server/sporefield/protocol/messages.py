"""Every message that the server sends."""

from collections.abc import Mapping
from enum import IntEnum

import msgspec
from msgspec import Raw

from sporefield.engine import Refused
from sporefield.engine.views import Patch
from sporefield.engine.vocabulary import wire_name

MAX_EXPLANATION = 400
NO_GUESTS = "This site needs you to sign in."

encode = msgspec.msgpack.Encoder().encode


class Close(IntEnum):
    """Websocket close codes."""

    LIMIT = 1008
    RESTART = 1012
    DELETED = 4001
    SIGNED_OUT = 4002
    BANNED = 4003


class Message(msgspec.Struct, tag_field="type", tag=wire_name, gc=False):
    pass


class Acted(Message, tag="ok"):
    id: int
    seq: int


class Error(Message):
    id: int | None
    code: str
    message: str


class State(Message):
    room: str
    seq: int
    commit: int
    phase: list[str]
    phase_id: int
    deadline: int | None
    view: dict[str, Raw]


class Update(Message):
    room: str
    seq: int
    commit: int
    phase: list[str]
    phase_id: int
    deadline: int | None
    events: Raw
    patch: Patch


class Left(Message):
    room: str
    reason: str


class Rooms(Message):
    rooms: Raw
    next: str | None


class MyRooms(Message):
    rooms: list[Raw]


class Matched(Message):
    room: str
    game: str


class Search(Message):
    game: str | None
    since: int | None


class SearchStopped(Message):
    game: str
    reason: str


class Seated(Message):
    pass


class Renamed(Message):
    name: str


def ok(request_id: int, fields: Mapping[str, object] | None = None) -> bytes:
    return encode({"type": "ok", "id": request_id, **(fields or {})})


def error(request_id: int | None, refusal: Refused) -> bytes:
    return encode(Error(request_id, refusal.code, refusal.message[:MAX_EXPLANATION]))
