"""Plays a room's match again from its tape, under today's rules, as far as it goes."""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field

import msgspec

from sporefield.engine import Game, Refused
from sporefield.engine.tree import Tree
from sporefield.replay.playback import take_step
from sporefield.room.catalog import stored_settings
from sporefield.room.halted import HaltedMachine
from sporefield.room.machine import NEVER, Change, RoomMachine
from sporefield.room.root import Room
from sporefield.room.state import Entrant, Patience, RoomState, Seat
from sporefield.room.tape import Step
from sporefield.room.versions import allowed_settings
from sporefield.service.watchdog import watchdog


@dataclass(frozen=True)
class Tape:
    seed: int
    entrants: list[Entrant]
    steps: list[Step]


@dataclass
class Rewound:
    machine: RoomMachine
    changes: list[Change] = field(default_factory=list)
    kept: int = 0
    """How many of the tape's steps were taken."""
    stopped_by: BaseException | None = None
    """What the next one raised: `Refused` if the rules forbid it now."""


def is_move(step: Step) -> bool:
    return step.action is not None or (step.status is not None and step.status.resigned)


def is_deadline(step: Step) -> bool:
    return step.seat is None and step.pause is None


def is_listed(step: Step) -> bool:
    """Each step back takes the AIs' seats, and each halt leaves a pause. Those would bury the moves."""
    status = step.status
    return step.pause is None and (status is None or status.ready or status.resigned or not status.online)


def before_last_move(steps: Sequence[Step]) -> int:
    """A clock that has run out counts as a move only where nobody has made one: it would run out again."""
    resigned: set[int | None] = set()
    moves, deadlines = [], []
    for index, step in enumerate(steps):
        if is_move(step) and step.seat not in resigned:
            moves.append(index)
        elif is_deadline(step):
            deadlines.append(index)
        if step.status is not None and step.status.resigned:
            resigned.add(step.seat)
    return (moves or deadlines or [0])[-1]


def rewind(stored: HaltedMachine, game: Game, tape: Tape, now: int, *, hold_ai: bool = False) -> Rewound:
    """The last step that is kept happens `now`. Raises what the game does, if its match cannot even begin."""
    now = max(now, stored.tree.now)  # A paused clock stays paused.
    with redirect_stdout(io.StringIO()):  # The author has seen what these steps print.
        # The first pass finds how far the tape goes, and so how long ago the match must have begun.
        trial = _play(stored, game, tape, now)
        played = Tape(tape.seed, tape.entrants, tape.steps[: trial.kept])
        rewound = _play(stored, game, played, now - (trial.machine.tree.now - now))
        rewound.stopped_by = rewound.stopped_by or trial.stopped_by
        with watchdog:
            _return_to_present(rewound, stored.state, game, hold_ai)
    return rewound


def back_to_lobby(stored: HaltedMachine, game: Game, now: int) -> Rewound:
    """For a room whose settings the game no longer allows."""
    state = _between_matches(stored.state, game)
    seated = [seat for seat in state.seats if seat and not seat.left]
    state.seats = [*seated, *[None] * state.settings["seats"]][: state.settings["seats"]]
    machine = _plant(state, stored, now)
    return Rewound(machine, [machine.touch(now)])


def _play(stored: HaltedMachine, game: Game, tape: Tape, started: int) -> Rewound:
    state = _between_matches(stored.state, game)
    # Of the room's own clocks, none is on the tape.
    state.patience, state.extras.unattended, state.extras.served = Patience(NEVER, NEVER, NEVER), True, []
    for index, entrant in enumerate(tape.entrants):
        seat = state.seat(index)
        seat.ai, seat.online = _level(game, seat, entrant.ai), entrant.online
    machine = _plant(state, stored, started)
    with watchdog:
        rewound = Rewound(machine, [machine.room_step(started, Room.begin_match, tape.seed)])
    for step in tape.steps:
        # The author may have changed how long a clock runs. The steps keep their order, and give way in time.
        at, deadline = max(started + step.at, machine.tree.now), machine.position.deadline
        if deadline is not None and (is_deadline(step) or deadline <= at):
            at = max(deadline if is_deadline(step) else deadline - 1, machine.tree.now)
        started = at - step.at
        try:
            with watchdog:
                rewound.changes.append(take_step(machine, at, step))
        except BaseException as failure:  # A game's code may raise anything, even `SystemExit`.
            rewound.stopped_by = failure
            break
        rewound.kept += 1
    return rewound


def _between_matches(former: RoomState, game: Game) -> RoomState:
    state = msgspec.msgpack.decode(msgspec.msgpack.encode(former), type=RoomState)
    state.game, state.settings = game.id, stored_settings(game, allowed_settings(game, state.settings))
    state.recording, state.outcome, state.paired = None, None, False
    extras = state.extras
    extras.halt, extras.cover, extras.eliminated = None, None, []
    extras.departures, extras.awaited_since, extras.excused = {}, {}, {}
    for seat in filter(None, state.seats):
        seat.resigned, seat.ai = False, _level(game, seat, seat.ai)
    return state


def _plant(state: RoomState, stored: HaltedMachine, now: int) -> RoomMachine:
    tree = Tree.plant(Room, now, 0, state)
    # No phase may get the id of one that is undone, or a move that was meant for that one could land.
    tree.serial = stored.tree.serial
    tree.phases[1].serial = tree.serial = tree.serial + 1
    tree.commit()
    return RoomMachine(tree)


def _level(game: Game, seat: Seat, level: str | None) -> str | None:
    """The game may have lost the level. A person then plays on, and an AI seat gets another."""
    if level in game.levels:
        return level
    return None if seat.person else next(iter(game.levels), None)


def _return_to_present(rewound: Rewound, present: RoomState, game: Game, hold_ai: bool) -> None:
    """Who is here, and who plays each seat, is as it is now and not as the tape left it."""
    machine = rewound.machine

    def restore_clocks(room: Room) -> None:
        state, extras = room.state, present.extras
        state.patience, state.paused, state.active_at = present.patience, present.paused, room.now
        state.extras.unattended, state.extras.served = extras.unattended, extras.served

    def update_seat(room: Room, index: int, ai: str | None, online: bool) -> None:
        seat = room.state.seat(index)
        seat.ai, seat.online, seat.away_since = ai, online, None if online else room.now
        room.announce(index)

    rewound.changes.append(machine.room_step(0, restore_clocks))
    for index, now_there in enumerate(present.seats):
        seat = machine.state.seats[index]
        if seat is None or now_there is None:
            continue
        ai = _level(game, seat, None if hold_ai else now_there.ai)
        if now_there.left and not machine.state.is_out(seat):
            rewound.changes.append(machine.room_step(0, Room.abandon, index))
        elif (seat.ai, seat.online) != (ai, now_there.online):
            rewound.changes.append(machine.room_step(0, update_seat, index, ai, now_there.online))


def describe_stop(rewound: Rewound, steps: Sequence[Step]) -> str:
    cause = rewound.stopped_by
    why = f"is refused now: {cause}" if isinstance(cause, Refused) else "fails now."
    kept, listed = (sum(map(is_listed, some)) for some in (steps[: rewound.kept], steps))
    return f"It kept {kept} of its {listed} steps, because the next one {why}"
