"""What the command and its node's process tell each other, and what the workbench page is sent."""

import asyncio
from typing import Any

import msgspec


class Message(msgspec.Struct, tag=lambda name: name.lower()):
    pass


class Setup(msgspec.Struct):
    """The workbench's match, as the author has chosen it. It passes from each node to the next."""

    settings: dict[str, Any] = {}
    options: dict[int, dict[str, Any]] = {}
    levels: dict[int, str] = {}
    """By seat: the AI that plays it."""
    held_at: int | None = None
    """After a step back, the AIs wait until the match has more moves than this."""
    tokens: dict[str, str] = {}
    """By the name of each player that the workbench has made."""
    room: str | None = None


# From the command to a node.


class Load(Message):
    target: str


class Serve(Message):
    redis: str
    page: str | None
    setup: Setup


# From the workbench page, by way of the command.


class Open(Message):
    """Show the match, and start one if there is none."""


class Restart(Message):
    settings: dict[str, Any] | None = None
    options: dict[int, dict[str, Any]] | None = None


class Back(Message):
    steps: int | None = None
    """How many to keep. By default, those before the last move."""


class Play(Message):
    seat: int
    level: str | None


class Resume(Message):
    """Let the AIs go on after a step back."""


class Pause(Message):
    paused: bool


class Skip(Message):
    """Let the next deadline run out now."""


class Problem(Message):
    """Also from a node."""

    title: str
    detail: str = ""


# From a node to the command.


class Alive(Message):
    pass


class Loaded(Message):
    files: list[str]
    """Those that loading has read, or has tried to."""
    problem: Problem | None = None
    no_such_game: bool = False
    page: str | None = None
    """The folder of the game's page."""


class Serving(Message):
    port: int
    game: dict[str, Any]
    """As in the reply to `games`."""
    page_build: str
    """It changes when open pages need to be loaded again."""


class Notice(Message):
    text: str


class Status(Message):
    setup: Setup
    match: dict[str, Any] | None


Order = Open | Restart | Back | Play | Resume | Pause | Skip
Report = Alive | Loaded | Serving | Notice | Status | Problem


def pack(message: Message) -> bytes:
    data = msgspec.msgpack.encode(message)
    return len(data).to_bytes(4, "big") + data


async def read(reader: asyncio.StreamReader, kind: Any) -> Any:
    """Raises `asyncio.IncompleteReadError` once the other end has gone."""
    size = int.from_bytes(await reader.readexactly(4), "big")
    return msgspec.msgpack.decode(await reader.readexactly(size), type=kind)
