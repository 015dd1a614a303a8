"""A room as a pure state machine: each input gives one `Change`, or is refused and changes nothing."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, cast

import msgspec
from msgspec import Raw

from sporefield.engine import Action, Actor, Event, Game, Refused, View
from sporefield.engine.tree import Tree
from sporefield.engine.views import Fields, Patch, Views, capture, encode_fields, patches
from sporefield.engine.vocabulary import type_name
from sporefield.room import idle, roster
from sporefield.room.actions import ROOM_ACTIONS, Departure, Paused, Said, read_action
from sporefield.room.catalog import complete_settings, stored_settings
from sporefield.room.ids import derive
from sporefield.room.reserved import reserve
from sporefield.room.root import Room
from sporefield.room.state import Member, Patience, Person, RoomState
from sporefield.room.tape import MatchRecord, Taped
from sporefield.room.view import room_view

NEVER = 1 << 52

_encode = msgspec.msgpack.Encoder().encode
_ROOM_ACTIONS = frozenset(ROOM_ACTIONS.values())


class Position(msgspec.Struct, frozen=True, gc=False):
    """Where a room stands, as every `state` and `update` says."""

    phase: list[str]
    phase_id: int
    deadline: int | None


class Change(msgspec.Struct, gc=False):
    position: Position
    events: list[Event]
    """Those that everyone gets."""
    encoded_events: bytes
    patch: Patch
    private: dict[str, Patch]
    room_changed: bool
    """False for most moves: members, presence and the listing are then as they were."""
    taped: Taped | None
    record: MatchRecord | None
    """The match that this change ended."""
    withheld: Sequence[str] = ()
    """Players who do not get its events."""
    for_members: bool = False
    """The room's crowd does not get its events, which only tell of that crowd."""
    private_events: dict[str, Raw] = {}
    """By player, for those who get more than `events`: all that they get, encoded."""
    decoys: Sequence[Change] = ()
    """Empty changes that must be committed before this one: see `room/cover.py`."""


class AiTurn(msgspec.Struct, frozen=True, gc=False):
    """One decision that an AI owes. It is void once the phase, the level or the seat's moves have changed."""

    seat: int
    level: str
    phase_id: int
    acts: int


def new_room(
    code: str,
    game: Game,
    settings: Mapping[str, Any],
    people: Sequence[Person] = (),
    *,
    now: int,
    secret: int,
    private: bool = False,
    paired: bool = False,
    patience: Patience | None = None,
    paused: int = 0,
    reserved: Sequence[Person | str] = (),
) -> RoomState:
    """A room in which `people` are seated, and still offline. The first is its host.

    A room with `reserved` seats, each a person or an AI level, has no other `people` and no host.
    """
    complete = complete_settings(game, {"seats": len(reserved), **settings} if reserved else settings)
    state = RoomState(
        code=code,
        game=game.id,
        settings=stored_settings(game, complete),
        private=private,
        host="" if reserved else people[0].player,
        seats=[None] * complete["seats"],
        members={person.player: Member(person.name, person.bot, []) for person in people},
        secret=secret,
        created=now,
        active_at=now,
        patience=patience or Patience(),
        paused=paused,
        paired=paired,
    )
    for person in people:
        roster.take_seat(state, person.player, None)
    if reserved:
        reserve(state, game, reserved)
    return state


class RoomMachine:
    """Callers fire overdue deadlines with `expire` before they pass a later `now` to anything else."""

    __slots__ = (
        "due",
        "has_ai",
        "position",
        "room",
        "state",
        "tree",
        "views",
    )

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.position = Position([], -1, None)
        self.views = Views({}, [], {}, {})
        self.has_ai = False
        self.due = NEVER
        """The earliest deadline, the room's own included."""
        self._follow_tree()

    def __del__(self) -> None:
        # A tree and its phases refer to each other, and would wait for one of the rare full collections.
        if hasattr(self, "tree"):
            self.tree.phases.clear()

    @classmethod
    def open(cls, state: RoomState) -> RoomMachine:
        """Follow it with a first change, such as `touch`, which sets the room's own clock."""
        return cls(Tree.plant(Room, state.created, 0, state))

    @classmethod
    def restore(cls, snapshot: bytes) -> RoomMachine:
        return cls(Tree.restore(Room, snapshot))

    def follow(self, snapshot: bytes) -> None:
        """Move on to a later snapshot, which no step with `room_changed` lies before."""
        self.tree.move_to(snapshot)
        self._follow_tree(room_changed=False)

    # Inputs.

    def act(self, now: int, player: str, action: Mapping[str, Any], phase_id: object = None) -> Change:
        actor, checked = self.room.actor(player), read_action(self.room.game, action)
        if phase_id is not None and phase_id != self.position.phase_id:
            raise Refused("Too late: the game has moved on since you chose that.", "stale_phase")
        if type(checked) in _ROOM_ACTIONS:
            return self.room_step(now, self._take_room_action, actor, checked)
        return self.step(now, self._take_move, actor, checked)

    def act_from_crowd(self, now: int, person: Person, node: str, action: Mapping[str, Any]) -> Change:
        """They are a member for this one step, and stay one if it seats them."""
        player, checked = person.player, read_action(self.room.game, action)

        def visit(room: Room) -> None:
            state = room.state
            roster.check_welcome(state, player)
            state.members[player] = Member(person.name, person.bot, [node])
            if type(checked) not in _ROOM_ACTIONS:
                room.require_seat(room.actor(player))
            self._take_room_action(room, room.actor(player), checked)
            if state.seat_of(player) is None:
                del state.members[player]

        return self.room_step(now, visit)

    def act_for_ai(self, now: int, turn: AiTurn, action: Mapping[str, Any]) -> Change | None:
        if turn not in self.ai_turns():
            return None
        room = self.room
        actor = Actor(room.state.seat(turn.seat).player, turn.seat)
        return self.step(now, room.play, actor, read_action(room.game, action))

    def join(self, now: int, person: Person, node: str, watch: bool) -> Change | None:
        if roster.has_joined(self.state, person, node, watch):
            return None
        return self.room_step(now, roster.join, person, node, watch)

    def set_presence(self, now: int, player: str, node: str, present: bool) -> Change | None:
        member = self.state.members.get(player)
        if member is None or (node in member.nodes) == present:
            return None
        return self.room_step(now, roster.set_presence, player, node, present)

    def leave(self, now: int, player: str, reason: Departure = "left") -> Change | None:
        return self.room_step(now, roster.remove, player, reason) if player in self.state.members else None

    def rename(self, now: int, player: str, name: str) -> Change | None:
        member = self.state.members.get(player)
        return self.room_step(now, roster.rename, player, name) if member and member.name != name else None

    def close(self, now: int) -> Change:
        return self.room_step(now, Room.close)

    def touch(self, now: int) -> Change:
        return self.room_step(now, lambda room: None)

    def expire(self, now: int) -> Change | None:
        """Fire the earliest deadline, if it has come."""
        if self.due > now or self.state.closed:
            return None
        return self.step(self.due, self._expire, self.due)

    def allow_for_downtime(self, total: int) -> Change | None:
        """Move the clocks on by the part of the store's `total` downtime that they have not had yet."""
        gap = total - self.state.paused
        if gap < 0:  # The store has lost its count, or the room has moved to another store.
            return self.room_step(0, lambda room: setattr(room.state, "paused", total))
        return self.room_step(0, self._allow_for_downtime, gap) if gap else None

    # Outputs.

    @property
    def waiting(self) -> list[int]:
        return self.views.waiting

    def ai_turns(self) -> list[AiTurn]:
        seats = self.state.seats
        return [
            AiTurn(index, seat.ai, self.position.phase_id, seat.acts)
            for index in self.waiting
            if (seat := seats[index]) and seat.ai
        ]

    def ai_seed(self, turn: AiTurn) -> int:
        return derive(self.state.secret, "ai", turn.phase_id, turn.seat, turn.acts)

    def ai_pause(self, turn: AiTurn, now: int) -> int:
        """The milliseconds that the AI lets pass before it moves."""
        cover = self.state.extras.cover
        if cover is not None and turn.seat in cover.owed:
            return max(0, cover.owed[turn.seat] - now)
        return self.tree.phases[-1].ai_pause

    def sight(self, seat: int | None, now: int) -> View:
        """A seat's view as plain data. It goes through the wire's encoding, so it can hold nothing more."""
        taken = None if seat is None else self.state.seats[seat]
        view: View = msgspec.msgpack.decode(_encode(self.views.of(taken.player if taken else None)))
        return view | {
            "seat": seat,
            "phase": list(self.position.phase),
            "deadline": self.position.deadline,
            "now": max(now, self.tree.now),
        }

    # Steps.

    def room_step(self, now: int, change: Callable[..., object], *args: object) -> Change:
        """A step that calls `change(room, *args)` and may alter anything in the room."""
        return self.step(now, change, self.room, *args, room_changed=True)

    def step(
        self, now: int, change: Callable[..., object], *args: object, room_changed: bool = False
    ) -> Change:
        """Call `change(*args)`. If anything raises, the room is as it was before."""
        tree, before = self.tree, self.position
        tree.begin(now)
        try:
            result = self.room.take_step(change, args, room_changed)
            # Before the commit, so that an event or a view that cannot be encoded also undoes the step.
            encoded_events = _encode(tree.events)
            private_events = self._private_events() if tree.whispers else {}
            views = self._capture(result.room_changed)
            events = tree.commit()
        except BaseException:
            tree.roll_back()
            self._follow_tree()
            raise
        patch, private = patches(self.views, views)
        self.views = views
        return Change(
            self.position,
            events,
            encoded_events,
            patch,
            private,
            result.room_changed,
            result.taped,
            result.record,
            self.room.shielded_from_watchers() if result.room_changed and _watcher_spoke(events) else (),
            False,
            private_events,
            [_nothing(before)] * result.decoys if result.decoys else (),
        )

    def _private_events(self) -> dict[str, Raw]:
        heard = {seat.player: self.tree.events_for(index) for index, seat in self.state.people()}
        return {player: Raw(_encode(events)) for player, events in heard.items() if events is not None}

    def _take_room_action(self, room: Room, actor: Actor, action: Action) -> None:
        idle.note_action(room.state, actor, self.tree.now)
        self.tree.dispatch(actor, action)

    def _take_move(self, actor: Actor, action: Action) -> None:
        room = self.room
        room.state.active_at = self.tree.now
        if self.has_ai and room.require_seat(actor).ai and room.in_match:
            raise Refused("An AI is playing your seat. Turn autoplay off to play it yourself.")
        room.play(actor, action)

    def _expire(self, due: int) -> None:
        if self.tree.next_deadline(1) == due:
            self.room.tape()
        self.tree.expire()

    def _allow_for_downtime(self, room: Room, milliseconds: int) -> None:
        room.state.paused += milliseconds
        excused = room.state.extras.excused
        excused.update({player: until + milliseconds for player, until in excused.items()})
        self.pause(milliseconds)

    def pause(self, milliseconds: int, seat: int | None = None) -> None:
        """Put off every clock. Call it within a step."""
        self.room.tape(pause=milliseconds)
        self.room.emit(Paused(milliseconds, seat))
        self.tree.pause(milliseconds)

    def _follow_tree(self, room_changed: bool = True) -> None:
        """The tree has been built, or rebuilt by a rollback."""
        self.room = cast(Room, self.tree.phases[0])
        self.state: RoomState = self.room.state
        self.views = self._capture(room_changed)

    def _capture(self, room_changed: bool) -> Views:
        """Works out again only what the step can have changed, because this runs for every commit."""
        tree, room, seats = self.tree, self.room, self.state.seats
        below, position, root = tree.phases[1:], self.position, self.views.root
        if room_changed:
            root = root | encode_fields(room_view(room))
            self.has_ai = any(seat and seat.ai for seat in seats)
        path, phase_id = position.phase, below[-1].serial
        if phase_id != position.phase_id and (path := tree.path) != position.phase:
            root = root | _declared_by(*map(type, below))

        deadline, due = tree.next_deadline(1), room.deadline or NEVER
        self.position = Position(path, phase_id, deadline)
        self.due = deadline if deadline is not None and deadline < due else due
        seated = [(index, seat.player) for index, seat in enumerate(seats) if seat and not seat.left]
        return capture(root, tree.waiting_for(room.playing()), below, seated, room.waits_in_secret)


def _nothing(position: Position) -> Change:
    return Change(position, [], _encode([]), [], {}, room_changed=False, taped=None, record=None)


def _watcher_spoke(events: Sequence[Event]) -> bool:
    return any(isinstance(event, Said) and event.seat is None for event in events)


@cache
def _declared_by(*phases: Any) -> Fields:
    """The fields of the view that follow from which phases are active."""
    offered = [type_name(kind) for phase in phases for kind in phase.actions if kind not in _ROOM_ACTIONS]
    secret = any(phase.secret_waiting for phase in phases)
    return encode_fields({"actions": list(dict.fromkeys(offered)), "secret_waiting": secret})
