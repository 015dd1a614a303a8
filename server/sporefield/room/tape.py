"""A match's tape: everything that reached its phases, which is all that a replay needs."""

from typing import Any, Literal

import msgspec

from sporefield.room.state import Entrant

RECORD_VERSION = 1
MAX_STEPS = 60_000
"""A longer match plays on, but gets no replay."""


SeatDeparture = Literal["resigned", "time", "left", "claimed"]


class Status(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    ai: str | None
    online: bool
    ready: bool
    resigned: bool


class Step(msgspec.Struct, frozen=True, array_like=True):
    """An action or a new status of `seat`, a pause, or with none of them a deadline."""

    at: int
    """Milliseconds since the match began."""
    seat: int | None = None
    action: Any = None
    status: Status | None = None
    pause: int | None = None
    departure: str | None = None
    """With a `status` that has resigned, how. It is not in `Status`, where older releases would refuse it."""

    def encode(self) -> bytes:
        fields = msgspec.structs.astuple(self)
        return msgspec.msgpack.encode(fields if self.departure else fields[:-1])


class Taped(msgspec.Struct, frozen=True, gc=False):
    """An encoded `Step`, and the id of the replay whose tape it goes on."""

    replay: str
    step: bytes


class MatchRecord(msgspec.Struct, frozen=True, array_like=True):
    """A finished match, apart from its tape."""

    version: int
    replay: str
    game: str
    game_version: int
    settings: dict[str, Any]
    entrants: list[Entrant]
    seed: int
    started: int
    ended: int
    winners: list[int]
    reason: str
    rated: bool
    steps: int
    departures: list[str | None] = []
    """For each seat. Empty where an older release ended the match."""
    aborted: bool = False
    paired: bool = False
    """Quick match made it."""
    room: str = ""
    """Its code. Empty for an uploaded match, and where an older release ended it."""
    places: list[int] | None = None
    scores: list[int | float] | None = None
    options: list[dict[str, Any]] = []
    """For each seat, if the game has seat options."""


def read_tape(tape: bytes, steps: int) -> list[Step]:
    """The tape is stored as its encoded steps, end to end, so that a commit only has to append."""
    return msgspec.msgpack.decode(b"\xdd" + steps.to_bytes(4, "big") + tape, type=list[Step])
