"""A room whose game has failed. It runs no game code, and keeps the game's stored phases untouched.

People can still come, chat and leave. The room's time stands still, so a build that can run the game resumes
it as if nothing had happened, and then tells the game who has come and gone.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, cast

import msgspec

from sporefield.engine import Event, Refused
from sporefield.engine.snapshot import Snapshot, StoredPhase, UnreadableSnapshot, read_snapshot
from sporefield.engine.tree import Tree
from sporefield.engine.views import Views, encode_fields, patches
from sporefield.room import roster
from sporefield.room.actions import Chat, Halted, Said
from sporefield.room.machine import NEVER, Change, Position, RoomMachine
from sporefield.room.root import Room, StepResult
from sporefield.room.state import Halt, Seat
from sporefield.room.validation_text import in_players_words
from sporefield.room.view import HALTED, room_view

LONGEST_CAUSE = 300

_encode = msgspec.msgpack.encode
_NO_MATCH = Views({}, [], {}, {})
_UNKNOWN = Views({}, [-1], {"": b""}, {})
"""Differs from any views in every part, so that a patch from it holds everything."""


class _RootOnly(Tree):
    __slots__ = ("asleep", "real_now")

    asleep: list[StoredPhase]
    real_now: int

    def begin(self, now: int) -> None:
        self.real_now = now

    def commit(self) -> list[Event]:
        events = super().commit()
        stored = read_snapshot(self.snapshot)
        stored.phases += self.asleep
        self.snapshot = _encode(stored)
        return events

    def _load(self, snapshot: bytes) -> None:
        stored: Snapshot = read_snapshot(snapshot)
        stored.phases, self.asleep = stored.phases[:1], stored.phases[1:]
        super()._load(_encode(stored))
        self.snapshot = snapshot


class _HaltedRoom(Room):
    """Whatever the game could see of a seat stays as it was."""

    @property
    def rated(self) -> bool:
        return self.state.paired

    @property
    def version(self) -> int:
        return self.state.extras.version

    def shown_options(self, seat: Seat) -> dict[str, Any] | None:
        return self.state.extras.options.get(seat.player)

    def take_step(
        self, change: Callable[..., object], args: Sequence[object], room_changed: bool
    ) -> StepResult:
        change(*args)
        if not self.state.closed:
            roster.pass_on_host(self)
        return StepResult(room_changed=True, taped=None, record=None)

    def emit(self, *events: Event, to: Iterable[int] | int | None = None) -> None:
        now = cast(_RootOnly, self._tree).real_now
        super().emit(
            *(msgspec.structs.replace(e, at=now) if isinstance(e, Said) else e for e in events), to=to
        )

    def claimable_at(self, index: int) -> int | None:
        return None

    def set_online(self, index: int, online: bool) -> None:
        pass

    def abandon(self, index: int) -> None:
        # Nobody should lose rating for giving up on a game that has failed.
        self.state.seat(index).left, self.state.paired = True, False

    def close(self) -> None:
        self.state.closed = True


class HaltedMachine(RoomMachine):
    __slots__ = ("_last", "failure")

    def __init__(
        self, snapshot: bytes, last: Views = _NO_MATCH, failure: BaseException | None = None
    ) -> None:
        """`last` shows the match as it stopped. A `failure` has not been stored until `halt` is called."""
        self._last, self.failure = last, failure
        super().__init__(_RootOnly.restore(_HaltedRoom, snapshot))

    @property
    def cause(self) -> str:
        halt = self.state.extras.halt
        return halt.cause if halt else f"{type(self.failure).__name__}: {self.failure}"[:LONGEST_CAUSE]

    def halt(self, now: int, downtime: int) -> Change:
        """`downtime` is the store's running total."""
        asleep = cast(_RootOnly, self.tree).asleep

        def stop(room: Room) -> None:
            state = room.state
            owed, state.paused = max(0, downtime - state.paused), downtime
            deadlines = [phase.deadline for phase in asleep if phase.deadline is not None]
            since = max(room.now, min([now - owed, *deadlines]))
            state.extras.halt = Halt(since, state.active_at + owed + state.patience.idle, self.cause)
            room.emit(Halted(HALTED))

        return _with_whole_view(self.room_step(now, stop), self)

    def resume(self, now: int) -> tuple[RoomMachine, list[Change]]:
        """The room with its game running again, past any deadline that is due. Raises if it fails."""
        machine = _restore_running(self.tree.snapshot)

        def go_on(room: Room) -> None:
            room.state.extras.halt = None
            machine.pause(max(1, now - self._halt.since))

        changes = [_with_whole_view(machine.room_step(0, go_on), machine)]
        for index in range(len(machine.state.seats)):
            changes += filter(
                None, [machine.expire(machine.tree.now), _bring_seat_up_to_date(machine, index)]
            )
        changes += filter(None, [machine.expire(now)])
        return machine, changes

    def act(self, now: int, player: str, action: Mapping[str, Any], phase_id: object = None) -> Change:
        actor = self.room.actor(player)
        if action.get("type") != "chat":
            raise Refused(HALTED)
        try:
            chat = msgspec.convert(action, Chat)
        except msgspec.ValidationError as error:
            raise Refused(in_players_words(error, Chat), "bad_request") from None
        return self.room_step(now, Room.apply_action, actor, chat)

    def expire(self, now: int) -> Change | None:
        return self.close(now) if self.due <= now and not self.state.closed else None

    def close(self, now: int) -> Change:
        return self.room_step(now, _HaltedRoom.close)

    def allow_for_downtime(self, total: int) -> Change | None:
        def allow(room: Room) -> None:
            self._halt.closes += max(0, total - room.state.paused)
            room.state.paused = total

        return self.room_step(0, allow)

    @property
    def _halt(self) -> Halt:
        assert self.state.extras.halt is not None
        return self.state.extras.halt

    def _capture(self, room_changed: bool) -> Views:
        asleep, state = cast(_RootOnly, self.tree).asleep, self.state
        self.position = Position([phase.id for phase in asleep], asleep[-1].serial, None)
        self.due = state.extras.halt.closes if state.extras.halt else NEVER
        root: dict[str, Any] = room_view(self.room) | {"actions": [], "secret_waiting": False}
        for index, seat in state.people():
            root["seats"][index].online = bool(state.members[seat.player].nodes)
        return Views(encode_fields(root), [], self._last.match, self._last.private)


def restore_room(snapshot: bytes) -> RoomMachine:
    """Halted if its game cannot be run. Raises `UnreadableSnapshot` if not even the room's own part fits."""
    try:
        machine = _restore_running(snapshot)
    except BaseException as failure:  # A game's code may raise anything, even `SystemExit`.
        try:
            return HaltedMachine(snapshot, failure=failure)
        except (LookupError, TypeError, ValueError, AssertionError) as damage:
            raise UnreadableSnapshot(f"damaged snapshot: {damage!r}") from damage
    return HaltedMachine(snapshot, machine.views) if machine.state.extras.halt else machine


def _restore_running(snapshot: bytes) -> RoomMachine:
    machine = RoomMachine.restore(snapshot)
    if machine.has_ai and machine.room.in_match:
        game = machine.room.game
        for seat in machine.state.seats:
            if seat and seat.ai and not machine.state.is_out(seat) and seat.ai not in game.levels:
                raise LookupError(f"{game.id} has no AI level “{seat.ai}”")
    return machine


def _bring_seat_up_to_date(machine: RoomMachine, index: int) -> Change | None:
    seat = machine.state.seats[index]
    if seat is None or not seat.person:
        return None
    if seat.left:
        return None if machine.state.is_out(seat) else machine.room_step(0, Room.abandon, index)
    online = bool(machine.state.members[seat.player].nodes)
    return None if seat.online == online else machine.room_step(0, Room.set_online, index, online)


def _with_whole_view(change: Change, machine: RoomMachine) -> Change:
    """Some clients have the match and some do not, depending on whether their node could show it."""
    change.patch, change.private = patches(_UNKNOWN, machine.views)
    return change
