"""Fan-out: the connections that follow a room on this node, and what each is sent."""

from collections.abc import Callable, Collection, Iterable
from typing import Protocol

from msgspec import Raw

from sporefield.protocol.messages import Left, State, Update, encode
from sporefield.room.machine import RoomMachine
from sporefield.room.state import Person
from sporefield.service.rooms.gallery import Gallery
from sporefield.store.rooms.entries import Entry, Head

_NO_EVENTS = Raw(encode([]))


class Viewer(Protocol):
    person: Person
    player: str
    following: set[str]
    closed: bool
    send: Callable[[bytes], None]


def state_of(machine: RoomMachine, head: Head, player: str | None) -> State:
    at = machine.position
    return State(
        machine.state.code,
        head.seq,
        head.commit,
        at.phase,
        at.phase_id,
        at.deadline,
        machine.views.of(player),
    )


def update_for(code: str, entry: Entry, player: str | None, in_crowd: bool = False) -> bytes:
    private = entry.private.get(player) if player else None
    patch = entry.patch + private if private else entry.patch
    events = _NO_EVENTS if player in entry.withheld or (in_crowd and entry.for_members) else entry.events
    if player in entry.private_events:
        events = entry.private_events[player]
    return encode(
        Update(code, entry.seq, entry.commit, entry.phase, entry.phase_id, entry.deadline, events, patch)
    )


class Audience:
    """Members are sent each update at once. The crowd sits in a gallery, and gets it a little later."""

    __slots__ = ("_gallery", "_members", "code", "expected", "node", "players")

    def __init__(self, code: str, node: str) -> None:
        self.code, self.node = code, node
        self.players: dict[str, list[Viewer]] = {}
        """Every connection, by its player."""
        self.expected = 0
        """How many the batch in hand has let into the crowd."""
        self._members: dict[Viewer, None] = {}
        self._gallery: Gallery | None = None

    def add(self, viewer: Viewer, in_crowd: bool = False) -> None:
        if viewer.closed:
            return
        viewer.following.add(self.code)
        self.players.setdefault(viewer.player, []).append(viewer)
        if in_crowd:
            self._gallery = self._gallery or Gallery()
            self._gallery.add(viewer)
        else:
            self._members[viewer] = None

    def remove(self, viewer: Viewer) -> None:
        viewer.following.discard(self.code)
        self._members.pop(viewer, None)
        if self._gallery is not None:
            self._gallery.remove(viewer)
        if viewer in (tabs := self.players.get(viewer.player, [])):
            tabs.remove(viewer)
            if not tabs:
                del self.players[viewer.player]

    def bring_forward(self, players: Iterable[str]) -> None:
        """These are members now, if they were not."""
        if self._gallery is not None:
            for viewer in (viewer for player in players for viewer in self.players.get(player, ())):
                self._gallery.remove(viewer)
                self._members[viewer] = None

    def broadcast(self, entry: Entry) -> None:
        """The public update is encoded once, however many get it."""
        public = None
        apart: Collection[str] = entry.private
        if entry.withheld or entry.private_events:
            apart = {*apart, *entry.withheld, *entry.private_events}
        if self._gallery is not None:
            self.bring_forward(apart)
            self._gallery.post(update_for(self.code, entry, None, in_crowd=True))
        for viewer in self._members:
            if viewer.player in apart:
                viewer.send(update_for(self.code, entry, viewer.player))
            else:
                public = public or update_for(self.code, entry, None)
                viewer.send(public)
        if entry.dropped:
            for player, reason in entry.dropped.items():
                self.dismiss(reason, player)

    def resync(self, machine: RoomMachine, head: Head) -> None:
        for player in machine.state.kicked:
            self.dismiss("kicked", player)
        self.bring_forward(machine.state.members)
        public = encode(state_of(machine, head, None))
        for viewer in self._members:
            has_secrets = machine.views.has_secrets_for(viewer.player)
            viewer.send(encode(state_of(machine, head, viewer.player)) if has_secrets else public)
        if self._gallery is not None:
            self._gallery.post(public)

    def dismiss(self, reason: str, player: str | None = None) -> None:
        """One player's connections, or with None everyone's."""
        for one in list(self.players) if player is None else [player]:
            for viewer in list(self.players.get(one, ())):
                self.remove(viewer)
                viewer.send(encode(Left(self.code, reason)))
