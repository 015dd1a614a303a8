"""What waits in a room's queue. A job may be applied several times, but is answered once, after Redis."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

import msgspec

from sporefield.engine import Refused
from sporefield.room.machine import AiTurn, Change, RoomMachine
from sporefield.service.refusals import no_such_room
from sporefield.service.rooms.audience import Audience, Viewer
from sporefield.store.rooms.entries import Entry, Head
from sporefield.store.rooms.receipts import Receipt

T = TypeVar("T")


class Current(msgspec.Struct, frozen=True, gc=False):
    """A room as the jobs before this one have left it. Redis has not confirmed that yet."""

    machine: RoomMachine | None
    """None if there is no such room."""
    head: Head
    now: int
    audience: Audience
    """As it was before this batch."""

    def room(self) -> RoomMachine:
        if self.machine is None or self.machine.state.closed:
            raise no_such_room()
        return self.machine


class Effect(msgspec.Struct, frozen=True, gc=False):
    """What applying a job did, and what it needs."""

    change: Change | None = None
    tail: int = 0
    """How many of the latest log entries its answer needs."""
    opened: RoomMachine | None = None
    """The room, if this job created it."""
    declined: AiTurn | None = None
    """A turn in which an AI found nothing to do."""


class Job:
    """One that has no receipt must be safe to apply again after it has been committed."""

    receipt: Receipt | None = None
    player: str | None = None
    key: str | None = None
    """The client's own; None where the node minted the receipt."""
    arriving: Viewer | None = None
    """A connection that will be following the room once this job is done."""
    leaving: str | None = None
    """A player who will not be."""
    queued_at = 0
    """By the site's time."""
    patience_ends = 0.0
    """By the monotonic clock."""
    action = "read"
    """What to call it in the log."""
    vital = False
    """The room cannot do without it. If the game fails on it, the room is halted, and it is applied again."""

    def apply(self, current: Current) -> Effect:
        """Change `current.room()` once at most, or raise `Refused`."""
        raise NotImplementedError

    def succeed(self, audience: Audience, entry: Entry | None, log: Sequence[Entry]) -> None:
        """Redis has accepted it: reply, and broadcast its `entry`. The `log` that it asked for ends there."""
        raise NotImplementedError

    def repeat(self, answer: str) -> None:
        """Its receipt existed already, and held this."""
        raise NotImplementedError

    def refuse(self, refusal: Refused) -> None:
        raise NotImplementedError


class AwaitedJob(Job, Generic[T]):
    def __init__(self) -> None:
        self.result: asyncio.Future[T] = asyncio.get_running_loop().create_future()

    def resolve(self, value: T) -> None:
        if not self.result.done():
            self.result.set_result(value)

    def refuse(self, refusal: Refused) -> None:
        if not self.result.done():
            self.result.set_exception(Refused(refusal.message, refusal.code))


class ChangeJob(AwaitedJob[None]):
    """Calls `change(machine, now)`. `reply` runs just before the broadcast."""

    vital = True

    def __init__(
        self,
        change: Callable[[RoomMachine, int], Change | None],
        reply: Callable[[], None] | None = None,
        *,
        action: str = "change",
        player: str | None = None,
    ) -> None:
        super().__init__()
        self.action, self.player = action, player
        self._change, self._reply = change, reply

    def apply(self, current: Current) -> Effect:
        return Effect(self._change(current.room(), current.now))

    def succeed(self, audience: Audience, entry: Entry | None, log: Sequence[Entry]) -> None:
        if self._reply is not None:
            self._reply()
        if entry is not None:
            audience.broadcast(entry)
        self.resolve(None)


class LeaveJob(ChangeJob):
    def __init__(self, player: str, reply: Callable[[], None]) -> None:
        def leave(machine: RoomMachine, now: int) -> Change | None:
            self.keeps_seat = machine.state.keeps_seat_for(player)
            return machine.leave(now, player)

        super().__init__(leave, reply, action="leave", player=player)
        self.leaving, self.keeps_seat = player, False


class ReadJob(AwaitedJob[T]):
    """Gives `read(current)` once Redis has confirmed that the room stood so. `reply` gets it in order."""

    def __init__(self, read: Callable[[Current], T], reply: Callable[[T], None] | None = None) -> None:
        super().__init__()
        self._read, self._reply = read, reply

    def apply(self, current: Current) -> Effect:
        self._value = self._read(current)
        return Effect()

    def succeed(self, audience: Audience, entry: Entry | None, log: Sequence[Entry]) -> None:
        if self._reply is not None:
            self._reply(self._value)
        self.resolve(self._value)


class CodeTaken(Refused):
    def __init__(self) -> None:
        super().__init__("That room code is in use. Try again.", "unavailable")


class CreateJob(AwaitedJob[str | None]):
    """Gives the room's code, which for a repeated key is the first one's; None if the code is taken."""

    action = "create"

    def __init__(self, receipt: Receipt, key: str | None, open_room: Callable[[int], RoomMachine]) -> None:
        super().__init__()
        self.receipt, self.key, self._open_room = receipt, key, open_room

    def apply(self, current: Current) -> Effect:
        if current.machine is not None:
            raise CodeTaken
        machine = self._open_room(current.now)
        return Effect(machine.touch(current.now), opened=machine)

    def succeed(self, audience: Audience, entry: Entry | None, log: Sequence[Entry]) -> None:
        self.resolve(audience.code)

    def repeat(self, answer: str) -> None:
        self.resolve(answer)

    def refuse(self, refusal: Refused) -> None:
        if isinstance(refusal, CodeTaken):
            self.resolve(None)
        else:
            super().refuse(refusal)
