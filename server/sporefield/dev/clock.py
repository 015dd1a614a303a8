"""Pauses and skips a match's clock, with nothing on its tape but the deadlines that run out.

A tape counts from the start of its match, so the whole match can be moved in time. A room's time never goes
back to meet the site's, so it stands still in one that has been moved ahead.
"""

from sporefield.engine import Refused
from sporefield.room.machine import Change, RoomMachine
from sporefield.room.root import Room

LONGEST_PAUSE_MS = 24 * 3600 * 1000
_SURELY_AHEAD_MS = 10_000


def is_paused(machine: RoomMachine, now: int) -> bool:
    return machine.tree.now > now + _SURELY_AHEAD_MS


def set_paused(machine: RoomMachine, now: int, paused: bool) -> list[Change]:
    return [*_run_until(machine, now), _move(machine, now, now + LONGEST_PAUSE_MS if paused else now)]


def skip(machine: RoomMachine, now: int) -> list[Change]:
    """The next deadline runs out now. A paused clock stays paused."""
    deadline, present = machine.position.deadline, max(now, machine.tree.now)
    if deadline is None:
        raise Refused("No clock is running.")
    return [*_run_until(machine, deadline), _move(machine, now, present)]


def _run_until(machine: RoomMachine, moment: int) -> list[Change]:
    return list(iter(lambda: machine.expire(moment), None))


def _move(machine: RoomMachine, now: int, to: int) -> Change:
    def move(room: Room) -> None:
        milliseconds = to - room.now
        if room.state.recording is not None:
            room.state.recording.started += milliseconds
        machine.tree.pause(milliseconds)

    return machine.room_step(now, move)
