"""A room's log entries, and the news of them that goes to other nodes."""

from collections.abc import Sequence
from random import Random

import msgspec
from msgspec import Raw

from sporefield.engine.views import Patch
from sporefield.room.actions import Left
from sporefield.room.machine import Change

ENTRY_VERSION = 1

_commit_id = Random().getrandbits


class Head(msgspec.Struct, frozen=True, gc=False):
    """Names a room's last commit."""

    seq: int
    commit: int

    def encode(self) -> bytes:
        return b"%d:%d" % (self.seq, self.commit) if self.seq else b""

    @classmethod
    def decode(cls, stored: bytes) -> "Head":
        seq, _, commit = stored.partition(b":")
        return cls(int(seq or 0), int(commit or 0))


NO_ROOM = Head(0, 0)


class Entry(msgspec.Struct, array_like=True, gc=False):
    """One commit. Stored by position: add a field only at the end, with a default."""

    version: int
    seq: int
    commit: int
    """Random, because a failover can lose a commit and give its `seq` to another."""
    parent: int
    phase: list[str]
    phase_id: int
    deadline: int | None
    events: Raw
    patch: Patch
    private: dict[str, Patch]
    """What follows `patch` for each player."""
    dropped: dict[str, str] | None
    """Players who hear no more of the room after this, and why. None where its people are as they were."""
    player: str | None
    key: str | None
    withheld: Sequence[str] = ()
    """Players who do not get its `events`."""
    for_members: bool = False
    """Nor does the room's crowd, unless it is catching up."""
    private_events: dict[str, Raw] = {}
    """What some players get in place of `events`."""

    @property
    def head(self) -> Head:
        return Head(self.seq, self.commit)


class News(msgspec.Struct, array_like=True):
    version: int
    room: str
    entries: list[Raw]
    snapshot: bytes
    """Empty once the room has closed."""


_decode_entry = msgspec.msgpack.Decoder(Entry).decode
_decode_news = msgspec.msgpack.Decoder(News).decode


def entry_after(parent: Head, change: Change, player: str | None = None, key: str | None = None) -> Entry:
    dropped = None
    if change.room_changed:
        # Whoever a crowd's report names went some time ago, and may be back.
        events = () if change.for_members else change.events
        dropped = {e.player: str(e.reason) for e in events if isinstance(e, Left) and e.reason != "away"}
    return Entry(
        version=ENTRY_VERSION,
        seq=parent.seq + 1,
        commit=_commit_id(48),
        parent=parent.commit,
        phase=change.position.phase,
        phase_id=change.position.phase_id,
        deadline=change.position.deadline,
        events=Raw(change.encoded_events),
        patch=change.patch,
        private=change.private,
        dropped=dropped,
        player=player,
        key=key,
        withheld=change.withheld,
        for_members=change.for_members,
        private_events=change.private_events,
    )


def read_entries(stored: Sequence[bytes | Raw]) -> list[Entry]:
    """Nothing, if any is in a newer format: the caller then has a gap, and sends whole states."""
    try:
        entries = [_decode_entry(entry) for entry in stored]
    except msgspec.DecodeError:
        return []
    return entries if all(entry.version == ENTRY_VERSION for entry in entries) else []


def read_news(payload: bytes) -> News:
    return _decode_news(payload)
