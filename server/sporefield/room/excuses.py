"""A turn's clock waits for a player whom the site, and not their own connection, has kept out."""

from collections.abc import Callable, Sequence

from sporefield.room import roster
from sporefield.room.machine import Change, RoomMachine
from sporefield.room.root import Room

EXCUSE_MS = 27_000
"""For a player to come back. It outlasts the wait after which a node without Redis sends its clients away."""
WAIT_MS = 5000
"""The clock waits this long at a time, so that it runs again soon after the player's return."""
RETURN_MS = 10_000
"""The last wait, for a player who is back. They may only just have seen the turn."""

KeptOut = Callable[[str, Sequence[str]], bool]
"""Whether the site is failing a player just now. It gets their id, and the nodes that they are on."""


def drop_with_excuse(machine: RoomMachine, now: int, player: str, node: str) -> Change | None:
    """The player has lost their connections to `node`, which failed or is stopping."""

    def drop(room: Room) -> None:
        roster.set_presence(room, player, node, False)
        seat, extras = room.state.seat_of(player), room.state.extras
        # Also if they have reached another node already: they were away, and that node is now crowded.
        if seat is not None and room.in_match:
            running = {other: until for other, until in extras.excused.items() if until > room.now}
            extras.excused = running | {player: room.now + EXCUSE_MS}

    member = machine.state.members.get(player)
    return machine.room_step(now, drop) if member is not None and node in member.nodes else None


def wait_for_player(machine: RoomMachine, now: int, kept_out: KeptOut) -> Change | None:
    """Put off the overdue deadline, if it would take a turn from someone who could not play."""
    room, state, due = machine.room, machine.state, machine.due
    if machine.position.deadline != due or not room.in_match or not room.has_clock:
        return None
    # The room is told whom the clock waits for, so that must not depend on a secret.
    for index in room.playing() if room.waits_in_secret else machine.waiting:
        seat = room.state.seat(index)
        excused = state.extras.excused.get(seat.player, 0) > due
        if seat.ai is None and (excused or kept_out(seat.player, state.members[seat.player].nodes)):
            return machine.room_step(0, _wait, machine, index, now - due)
    return None


def _wait(room: Room, machine: RoomMachine, index: int, overdue: int) -> None:
    seat = room.state.seat(index)
    is_back = seat.online and room.state.extras.excused.pop(seat.player, None) is not None
    machine.pause(overdue + (RETURN_MS if is_back else WAIT_MS), index)
