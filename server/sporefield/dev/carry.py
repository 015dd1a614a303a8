"""Carries the rooms that an earlier load of the game left over to this one, before any node serves them."""

import io
from contextlib import redirect_stdout

from sporefield.dev.cautions import old_version
from sporefield.dev.messages import Notice, Problem
from sporefield.dev.problems import problem_of
from sporefield.dev.rewind import Rewound, back_to_lobby, describe_stop, rewind
from sporefield.dev.rooms import Log, RoomStore, StoredRoom
from sporefield.engine import Game, Refused
from sporefield.engine.snapshot import UnreadableSnapshot
from sporefield.room.catalog import complete_settings
from sporefield.room.halted import HaltedMachine, restore_room
from sporefield.room.machine import RoomMachine
from sporefield.room.versions import allowed_settings
from sporefield.service.rooms.ai import play_quickly
from sporefield.service.watchdog import watchdog

_WAITS = "waits as it is for the next save"


async def carry_over(rooms: RoomStore, code: str, game: Game, on_bench: bool) -> Notice | Problem | None:
    """Returns what the author should know, unless the room simply goes on or the workbench says it."""
    room = await rooms.read(code)
    if room is None:
        return None
    now, paused = await rooms.clock()
    state = room.machine.state
    try:
        misfit = _misfit(room, game, now)
    except BaseException as failure:  # A game's code may raise anything, even `SystemExit`.
        return problem_of(f"The match in room {code} still fails, and {_WAITS}", failure)
    if misfit is None:
        if state.extras.halt is None:  # One that is halted sends whole views when it resumes.
            await _send_whole_views(rooms, room)
        behind = None if on_bench else old_version(game, state)
        return Notice(f"In room {code}: {behind}") if behind else None

    state.paused = paused
    tape = await rooms.tape(room) if state.recording else None
    if tape is None or allowed_settings(game, state.settings)["seats"] != len(state.seats):
        rewound: Rewound = back_to_lobby(room.machine, game, now)
        told = f"Room {code} {'cannot keep its match' if state.recording else 'has new settings'}: {misfit}."
    else:
        # A mistake in the code must not cost the match: only a step that the rules refuse is dropped.
        try:
            rewound = rewind(room.machine, game, tape, now)
            if rewound.stopped_by is not None and not isinstance(rewound.stopped_by, Refused):
                raise rewound.stopped_by
        except BaseException as failure:
            return problem_of(f"The match in room {code} fails under the new code, and {_WAITS}", failure)
        how_far = describe_stop(rewound, tape.steps) if rewound.stopped_by else "It kept every step."
        told = f"The match in room {code} was replayed from its start ({misfit}). {how_far}"
    await _store(rooms, room, rewound)
    return Notice(told)


async def _send_whole_views(rooms: RoomStore, room: StoredRoom) -> None:
    """The same state may give other views now, for which a client that comes back would get no patch."""
    with redirect_stdout(io.StringIO()):
        machine = RoomMachine.restore(room.machine.tree.snapshot)
        touched = Rewound(machine, [machine.touch(0)])
    await _store(rooms, room, touched, log="keep")


async def _store(rooms: RoomStore, room: StoredRoom | None, new: Rewound, log: Log = "replace") -> None:
    """A last commit of the former node may still land. Nobody has heard of it, so it can be dropped."""
    while not await rooms.replace(room, new.machine, new.changes, log=log):
        room = await rooms.read(new.machine.state.code)


def _misfit(room: StoredRoom, game: Game, now: int) -> str | None:
    """Why the stored room does not fit the game, if it does not. Raises what keeps a halted room halted."""
    state = room.machine.state
    if state.game != game.id:
        return f"the game's id is no longer “{state.game}”"
    if state.recording and state.extras.version > game.version:
        return f"it began under version {state.extras.version}, and the game is now version {game.version}"
    try:
        complete_settings(game.at_version(state.extras.version) if state.recording else game, state.settings)
    except Refused as refusal:
        return str(refusal).rstrip(".")
    with redirect_stdout(io.StringIO()), watchdog:
        machine = restore_room(room.machine.tree.snapshot)
        if not isinstance(machine, HaltedMachine):
            return None
        # A plain `LookupError` is the room's own word for an AI level that has gone.
        if isinstance(machine.failure, UnreadableSnapshot) or type(machine.failure) is LookupError:
            return str(machine.failure)
        if machine.failure is not None:
            return f"{type(machine.failure).__name__}: {machine.failure}"
        # The node tries the same, but would not say why it fails.
        machine, _ = machine.resume(now)
        for turn in machine.ai_turns():
            level = machine.room.game.levels[turn.level].fallback or turn.level
            play_quickly(RoomMachine.restore(machine.tree.snapshot), turn, level, now)
    return None
