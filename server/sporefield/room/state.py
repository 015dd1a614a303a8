"""What a room remembers. These are stored by position: add a field only at the end, with a default."""

from typing import Any

import msgspec

MAX_PEOPLE = 2000
MAX_KICKED = 500
MOST_MEMBERS = 50
"""Beyond this many people, further watchers are only counted: they are the room's *crowd*."""


class Patience(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """How long a room waits, in milliseconds."""

    idle: int = 24 * 3600 * 1000
    claim: int = 60 * 1000
    host: int = 180 * 1000


class Person(msgspec.Struct, frozen=True, gc=False):
    player: str
    name: str
    bot: bool = False


class Member(msgspec.Struct, array_like=True, gc=False):
    name: str
    bot: bool
    nodes: list[str]
    """The nodes that hold a connection of theirs; they are online while there is one."""


class Seat(msgspec.Struct, array_like=True, gc=False):
    player: str
    name: str
    person: bool = True
    bot: bool = False
    ai: str | None = None
    online: bool = False
    ready: bool = False
    resigned: bool = False
    rematch: bool = False
    left: bool = False
    """The player has gone for good. The seat keeps their name until the match ends, and nothing else."""
    stand_in: bool = False
    """Others chose its AI, which steps aside when the player returns."""
    away_since: int | None = None
    acts: int = 0
    """Counts its moves, so that two nodes thinking for one AI cannot both move."""


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    winner: int | None
    winners: list[int]
    reason: str
    names: list[str]
    replay: str | None
    players: list[str] = []
    aborted: bool = False
    departures: list[str | None] = []
    bots: list[int] | msgspec.UnsetType = msgspec.UNSET
    """The seats that bots played, if there were any."""
    places: list[int] | None = None
    scores: list[int | float] | None = None


class Entrant(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A seat as it stood when a match began."""

    player: str
    name: str
    person: bool
    bot: bool
    ai: str | None
    online: bool


class Recording(msgspec.Struct, array_like=True):
    """The running match, as far as its replay needs it."""

    replay: str
    seed: int
    started: int
    entrants: list[Entrant]
    steps: int = 0


class Halt(msgspec.Struct):
    """The room's game has failed, so the room runs without it."""

    since: int
    """When its clocks stopped."""
    closes: int
    """When the room gives up waiting for a build that can run it."""
    cause: str
    """For the operator. It may hold a secret of the match, so no player is shown it."""


class Cover(msgspec.Struct):
    """The updates that a phase with `secret_waiting` still owes: see `room/cover.py`."""

    phase_id: int
    owed: dict[int, int]
    """By seat: when its update is to come."""


class Extras(msgspec.Struct, omit_defaults=True):
    """What most rooms do not use. These are stored by name, and only while they differ from their default."""

    halt: Halt | None = None
    excused: dict[str, int] = {}
    """Players whom a fault of the site took offline, and until when the clock waits for each."""
    departures: dict[int, str] = {}
    """How each seat of the running match came to have `resigned`."""
    awaited_since: dict[int, int] = {}
    """By seat: since when other people have waited for its move, in a match without a clock."""
    host_idle_since: int | None = None
    """Since when a guest has waited for a host who is online."""
    crowd: dict[str, int] = {}
    """By node: how many of its watchers are not members."""
    served: list[str] = []
    """The members that are bots which a host has seated like a level."""
    unattended: bool = False
    """No person waits here, as in a replay, so a slow move sets off no deadline."""
    eliminated: list[str] = []
    """The players whose seats the game put out of the running or last match."""
    options: dict[str, dict[str, Any]] = {}
    """By player: the seat options that they have picked."""
    version: int = 1
    """That of the game when the running or last match began."""
    cover: Cover | None = None
    reserved: bool = False
    """See `room/reserved.py`."""


class RoomState(msgspec.Struct, array_like=True):
    code: str
    game: str
    settings: dict[str, Any]
    private: bool
    host: str
    seats: list[Seat | None]
    members: dict[str, Member]
    secret: int
    """Every seed and replay id of the room is derived from it, one way."""
    created: int
    active_at: int
    patience: Patience
    paused: int = 0
    """The store's running total of downtime, as far as this room's clocks have allowed for it."""
    paired: bool = False
    """Quick match made this room, and its first match has not ended."""
    kicked: list[str] = []
    host_away_since: int | None = None
    matches: int = 0
    recording: Recording | None = None
    outcome: Outcome | None = None
    closed: bool = False
    extras: Extras = msgspec.field(default_factory=Extras)

    @property
    def host_until(self) -> int | None:
        """When a host who is away or idle gives way."""
        since = self.extras.host_idle_since if self.host_away_since is None else self.host_away_since
        return None if since is None else since + self.patience.host

    @property
    def crowded(self) -> bool:
        return bool(self.extras.crowd) or len(self.members) >= MOST_MEMBERS

    def has_member_on(self, node: str) -> bool:
        return any(node in member.nodes for member in self.members.values())

    def crowd_size(self, except_on: str | None = None) -> int:
        """A node with a crowd keeps a member too. So a dead node's crowd goes when its members do."""
        counts = self.extras.crowd.items()
        return sum(count for node, count in counts if node != except_on and self.has_member_on(node))

    @property
    def watchers(self) -> int:
        return len(self.members) - len(self.people()) + self.crowd_size()

    def seat(self, index: int) -> Seat:
        taken = self.seats[index]
        if taken is None:
            raise LookupError(f"seat {index} is free")
        return taken

    def is_eliminated(self, seat: Seat) -> bool:
        return seat.player in self.extras.eliminated

    def is_out(self, seat: Seat) -> bool:
        return seat.resigned or seat.player in self.extras.eliminated

    def keeps_seat_for(self, player: str) -> bool:
        """Until its first match, a reserved seat waits for its player, even if they leave."""
        return self.extras.reserved and not self.matches and self.seat_of(player) is not None

    def forget_the_unseated(self) -> None:
        extras = self.extras
        if extras.options or extras.eliminated:
            seated = {seat.player for seat in self.seats if seat}
            extras.options = {player: picked for player, picked in extras.options.items() if player in seated}
            extras.eliminated = [player for player in extras.eliminated if player in seated]

    def is_served(self, seat: Seat) -> bool:
        return seat.player in self.extras.served

    def is_deserted(self, now: int) -> bool:
        return self.host_until is not None and now >= self.host_until

    def withdraw_rematches(self) -> None:
        """An offer is made to the people who are seated, so it ends when they change."""
        for _, seat in self.people():
            seat.rematch = False

    def seat_of(self, player: str) -> int | None:
        for index, seat in enumerate(self.seats):
            if seat is not None and seat.player == player and not seat.left:
                return index
        return None

    def people(self) -> list[tuple[int, Seat]]:
        """The seats of people who are still in the room."""
        return [(i, seat) for i, seat in enumerate(self.seats) if seat and seat.person and not seat.left]

    def free_seat(self) -> int | None:
        return next((index for index, seat in enumerate(self.seats) if seat is None), None)
