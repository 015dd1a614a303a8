"""People who are connected, but keep the others waiting. After a stated time they count as absent."""

from collections.abc import Container

from sporefield.engine import Actor
from sporefield.engine.vocabulary import NO_SEAT
from sporefield.room.state import RoomState, Seat


def note_action(state: RoomState, actor: Actor, now: int) -> None:
    """Any room action shows that its sender is there. A watcher's does not keep the room open."""
    if actor.player == state.host:
        state.active_at, state.extras.host_idle_since = now, None
    if actor.seat != NO_SEAT:
        state.active_at = now
        state.extras.awaited_since.pop(actor.seat, None)


def follow_turns(state: RoomState, waiting: Container[int] | None, now: int) -> None:
    """Time each person whose move it is, while some other person has none to make.

    `waiting` is None where it is a secret. Everyone is timed then, or being idle would give them away.
    """
    playing = [(index, seat) for index, seat in state.people() if not state.is_out(seat)]
    if waiting is None:
        waiting, someone_waits = range(len(state.seats)), len(state.people()) > 1
    else:
        # Someone who has been eliminated waits too, for a result that may be theirs.
        staying = [(index, seat) for index, seat in state.people() if not seat.resigned]
        someone_waits = any(index not in waiting and not state.is_served(seat) for index, seat in staying)
    extras = state.extras
    extras.awaited_since = {
        index: extras.awaited_since.get(index, now)
        for index, seat in playing
        if someone_waits and index in waiting and seat.ai is None
    }


def follow_host(state: RoomState, now: int) -> str | None:
    """Time the host from when a guest is ready to play. Returns that guest once they are to take over.

    A lobby's time runs on after the guest has given up, so that a forgotten room leaves the list.
    """
    guests, extras = _waiting_for_host(state), state.extras
    if state.recording or state.paired or state.host_away_since is not None or (state.outcome and not guests):
        extras.host_idle_since = None
    elif guests and extras.host_idle_since is None:
        extras.host_idle_since = now
    elif guests and state.is_deserted(now):
        # Neither is ready now, or guests who have all wandered off would pass the room round for ever.
        for _, seat in state.people():
            if seat.player in (state.host, guests[0].player):
                seat.ready = False
        return guests[0].player
    return None


def pause(state: RoomState, milliseconds: int) -> None:
    extras = state.extras
    extras.awaited_since = {index: since + milliseconds for index, since in extras.awaited_since.items()}
    if extras.host_idle_since is not None:
        extras.host_idle_since += milliseconds


def _waiting_for_host(state: RoomState) -> list[Seat]:
    """Bots are left out: they are always ready, and would start the match as soon as they were host."""
    people = [seat for _, seat in state.people()]
    if state.outcome is None:
        eager = [seat for seat in people if seat.ready]
    elif any(seat.rematch for seat in people if seat.player == state.host):
        eager = []
    else:
        eager = [seat for seat in people if seat.rematch]
    return [seat for seat in eager if seat.online and not seat.bot and seat.player != state.host]
