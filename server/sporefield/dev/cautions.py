"""What is probably not as the author means it in a match, although nothing has failed."""

from collections.abc import Sequence

from sporefield.engine import Game
from sporefield.room.machine import RoomMachine
from sporefield.room.state import RoomState
from sporefield.room.tape import Step
from sporefield.room.versions import version_played


def old_version(game: Game, state: RoomState) -> str | None:
    played = version_played(state, game)
    if state.recording is None or played is game:
        return None
    return (
        f"This match stays on version {played.version}, so your edits to version {game.version} "
        "do not show in it. A new match will have them."
    )


def nobody_to_move(machine: RoomMachine, steps: Sequence[Step]) -> str | None:
    if not machine.room.in_match or machine.waiting:
        return None
    state, leaf, timed = machine.state, machine.tree.phases[-1], machine.position.deadline is not None
    gone = machine.tree.waiting_for(range(len(state.seats)))
    # A game may leave a seat that has resigned out of `waiting_for`, and still not pass its turn on.
    last = steps[-1] if steps else Step(0)
    if not gone and leaf.actions and last.seat is not None and last.status and last.status.resigned:
        gone = [last.seat]
    if gone:
        how, advice = (
            ("has resigned", "Let on_seat_change pass the turn on.")
            if state.seat(gone[0]).resigned
            else ("is out", "Pass the turn on as you eliminate a seat.")
        )
        until = "until its clock runs out" if timed else "for ever"
        return f"Seat {gone[0]} {how}, and the phase “{leaf.id}” now waits for nobody, {until}. {advice}"
    if timed:
        return None
    return (
        f"The phase “{leaf.id}” waits for nobody and has no deadline, so the match may never go on. "
        "Name a seat in waiting_for, or set self.deadline."
    )
