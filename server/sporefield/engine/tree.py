"""The active phases of one room, from the root to the leaf, and the all-or-nothing steps that change them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

import msgspec

from sporefield.engine.phase import Phase
from sporefield.engine.snapshot import (
    SNAPSHOT_VERSION,
    UnreadableSnapshot,
    read_snapshot,
    read_state,
)
from sporefield.engine.vocabulary import Action, Actor, Event, Refused, type_name

AnyPhase = Phase[Any, Any]

_encode = msgspec.msgpack.Encoder().encode


class Whisper(NamedTuple):
    """Events for some seats only."""

    after: int
    """How many of the step's public events came before them."""
    events: Sequence[Event]
    seats: frozenset[int]


class Tree:
    """Time and the seed come in from outside, so the same steps always give the same tree."""

    __slots__ = (
        "_random",
        "_root",
        "draws",
        "events",
        "now",
        "phases",
        "seed",
        "serial",
        "snapshot",
        "whispers",
    )

    def __init__(self, root: type[AnyPhase]) -> None:
        self._root = root
        self._random: Random | None = None
        self.phases: list[AnyPhase] = []
        self.events: list[Event] = []
        self.whispers: tuple[Whisper, ...] = ()
        self.snapshot = b""
        self.now = self.seed = self.draws = self.serial = 0

    @classmethod
    def plant(cls, root: type[AnyPhase], now: int, seed: int, *args: object) -> Tree:
        tree = cls(root)
        tree.now, tree.seed = now, seed
        tree.phases.append(root(tree, None, 0))
        tree.phases[0].initialize(*args)
        tree.commit()
        return tree

    @classmethod
    def restore(cls, root: type[AnyPhase], snapshot: bytes) -> Tree:
        tree = cls(root)
        tree._load(snapshot)
        return tree

    @property
    def path(self) -> list[str]:
        """The phase ids under the root."""
        return [phase.id for phase in self.phases[1:]]

    @property
    def phase_id(self) -> int:
        """Names the leaf instance: no other phase of this tree had or will have the same."""
        return self.phases[-1].serial

    @property
    def waits_in_secret(self) -> bool:
        return any(phase.secret_waiting for phase in self.phases)

    def whisper(self, events: Sequence[Event], seats: frozenset[int]) -> None:
        self.whispers += (Whisper(len(self.events), events, seats),)

    def events_for(self, seat: int) -> list[Event] | None:
        """The step's events in their order, as that seat gets them; None if it gets only the public ones."""
        heard = [whisper for whisper in self.whispers if seat in whisper.seats]
        events = self.events[:]
        for whisper in reversed(heard):
            events[whisper.after : whisper.after] = whisper.events
        return events if heard else None

    def next_deadline(self, depth: int = 0) -> int | None:
        """The earliest deadline of the phases at `depth` and below."""
        deadlines = [phase.deadline for phase in self.phases[depth:] if phase.deadline is not None]
        return min(deadlines) if deadlines else None

    def waiting_for(self, among: Iterable[int]) -> list[int]:
        asked = [seat for phase in self.phases for seat in phase.waiting_for()]
        return [seat for seat in among if seat in asked]

    def begin(self, now: int) -> None:
        """Start a step. It must end in `commit`, or, if anything has raised, in `roll_back`."""
        self._random = None
        if now > self.now:
            self.now = now

    def commit(self) -> list[Event]:
        """Take the snapshot, and hand over the step's public events."""
        # Tuples in the shape of `StoredPhase` and `Snapshot`, whose states would need encoding one by one.
        phases = [(phase.id, phase.serial, phase.deadline, phase.state) for phase in self.phases]
        self.snapshot = _encode((SNAPSHOT_VERSION, self.now, self.seed, self.draws, self.serial, phases))
        events, self.events, self.whispers = self.events, [], ()
        return events

    def roll_back(self) -> None:
        self.move_to(self.snapshot)

    def move_to(self, snapshot: bytes) -> None:
        self.events, self.whispers = [], ()
        self._load(snapshot)

    def dispatch(self, actor: Actor, action: Action) -> None:
        """Hand an action from the root down. Phases that it enters or ends on the way do not get it."""
        kind, taken = type(action), False
        for phase in self.phases[:]:
            if kind in phase.actions and phase in self.phases:
                phase.apply_action(actor, action)
                taken = True
        if not taken:
            refusal = Refused("That is not possible now. The room may have moved on.")
            # A player reads the message; a game's author reads the traceback.
            refusal.add_note(f"The phase “{self.phases[-1].id}” does not take “{type_name(kind)}”.")
            raise refusal

    def expire(self, depth: int = 0) -> None:
        """Fire the earliest deadline at `depth` or below; of equal ones, the deepest."""
        due = self.next_deadline(depth)
        phase = next(phase for phase in reversed(self.phases) if phase.deadline == due)
        phase.deadline = None
        phase.on_deadline()

    def pause(self, milliseconds: int) -> None:
        self.now += milliseconds
        for phase in self.phases:
            if phase.deadline is not None:
                phase.deadline += milliseconds
        for phase in self.phases[:]:
            if phase in self.phases:
                phase.on_pause(milliseconds)

    def announce_seat(self, seat: int) -> None:
        for phase in self.phases[:]:
            if phase in self.phases:
                phase.on_seat_change(seat)

    def reseed(self, seed: int) -> None:
        self.seed, self.draws, self._random = seed, 0, None

    def random(self) -> Random:
        # A generator for each step that asks, so a snapshot holds two integers instead of 2.5 KB of state.
        if self._random is None:
            self._random = Random(f"{self.seed}/{self.draws}")
            self.draws += 1
        return self._random

    def child_of(self, phase: AnyPhase) -> AnyPhase | None:
        for other in self.phases:
            if other.parent is phase:
                return other
        return None

    def enter(self, parent: AnyPhase, child: type[AnyPhase]) -> AnyPhase:
        if parent not in self.phases:
            raise RuntimeError(f"{type(parent).__name__} has ended, so it cannot enter {child.__name__}")
        self.serial += 1
        phase = child(self, parent, self.serial)
        self.phases[self.phases.index(parent) + 1 :] = [phase]
        return phase

    def _load(self, snapshot: bytes) -> None:
        stored = read_snapshot(snapshot)
        phases: list[AnyPhase] = []
        for entry in stored.phases:
            parent = phases[-1] if phases else None
            candidates = parent.declared_children() if parent else (self._root,)
            kind = next((candidate for candidate in candidates if candidate.id == entry.id), None)
            if kind is None:
                raise UnreadableSnapshot(f"the stored phase “{entry.id}” is not declared")
            phase = kind(self, parent, entry.serial)
            phase.deadline, phase.state = entry.deadline, read_state(kind, entry.state)
            phases.append(phase)
        self.phases, self.snapshot = phases, snapshot
        self.now, self.seed, self.draws, self.serial = stored.now, stored.seed, stored.draws, stored.serial
