"""Every request that a client can send."""

from typing import Annotated, Any

import msgspec

from sporefield.engine.vocabulary import wire_name

PROTOCOL_VERSION = 1
MAX_KEY = 128
MAX_LOG_COUNT = 256
MAX_BOT_ROOMS = 64

Key = Annotated[str, msgspec.Meta(max_length=MAX_KEY)]
Word = Annotated[str, msgspec.Meta(max_length=200)]
Reference = Annotated[str, msgspec.Meta(max_length=1000)]
"""A code or an id as a person typed it, or a whole link."""


class Request(msgspec.Struct, frozen=True, tag_field="type", tag=wire_name):
    id: int


class Hello(Request, frozen=True):
    version: int
    name: str | None = None
    token: Word | None = None
    transfer: Reference | None = None
    bot: bool | None = None
    lean: bool | None = None
    jwt: str | None = None


class Ping(Request, frozen=True):
    pass


class Games(Request, frozen=True):
    game: Word | None = None


class Rooms(Request, frozen=True):
    game: Word | None = None
    after: Word | None = None


class FollowRooms(Request, frozen=True):
    game: Word | None = None


class UnfollowRooms(Request, frozen=True):
    pass


class Create(Request, frozen=True):
    game: Word
    settings: dict[str, Any] | None = None
    private: bool | None = None
    key: Key | None = None


class Join(Request, frozen=True):
    room: Reference
    watch: bool | None = None
    since: int | None = None
    commit: int | None = None


class Look(Request, frozen=True):
    room: Reference


class Act(Request, frozen=True):
    room: Reference
    action: dict[str, Any]
    phase_id: int | Word | None = None
    key: Key | None = None


class Leave(Request, frozen=True):
    room: Reference


class Detach(Request, frozen=True):
    room: Reference


class Log(Request, frozen=True):
    room: Reference
    count: Annotated[int, msgspec.Meta(ge=1, le=MAX_LOG_COUNT)] | None = None


class ChatLog(Request, frozen=True):
    room: Reference


class Query(Request, frozen=True):
    name: Word
    args: dict[str, Any] | None = None
    room: Reference | None = None
    game: Word | None = None


class Rename(Request, frozen=True):
    name: str


class Profile(Request, frozen=True):
    pass


class Transfer(Request, frozen=True):
    pass


class SignOut(Request, frozen=True):
    pass


class DeleteMe(Request, frozen=True):
    pass


class MyRooms(Request, frozen=True):
    pass


class FollowMyRooms(Request, frozen=True):
    pass


class UnfollowMyRooms(Request, frozen=True):
    pass


class History(Request, frozen=True):
    after: Word | None = None


class Leaderboard(Request, frozen=True):
    game: Word


class QuickMatch(Request, frozen=True):
    game: Word


class CancelQuickMatch(Request, frozen=True):
    everywhere: bool | None = None


class FollowSearch(Request, frozen=True):
    pass


class OfferBot(Request, frozen=True):
    game: Word
    rooms: Annotated[int, msgspec.Meta(ge=1, le=MAX_BOT_ROOMS)]


class Bots(Request, frozen=True):
    game: Word


class Replay(Request, frozen=True):
    replay: Reference


class ReplayFile(Request, frozen=True):
    replay: Reference


class OpenReplay(Request, frozen=True):
    part: bytes
    more: bool | None = None
    first: bool | None = None
    copy: bool | None = None


class Analyse(Request, frozen=True):
    replay: Reference


REQUESTS: dict[str, type[Request]] = {wire_name(kind.__name__): kind for kind in Request.__subclasses__()}
