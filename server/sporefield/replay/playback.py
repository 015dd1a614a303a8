"""Plays a finished match again from its tape, under the rules."""

import zlib
from collections.abc import Iterator, Sequence

import msgspec

from sporefield.engine import Actor, Budget, Frame, Game, Refused
from sporefield.engine.views import plain
from sporefield.room.actions import read_action
from sporefield.room.catalog import find_game
from sporefield.room.machine import Change, RoomMachine, new_room
from sporefield.room.root import Room
from sporefield.room.state import Patience, Person, Seat
from sporefield.room.tape import MatchRecord, Status, Step
from sporefield.room.text import quoted

MAX_FRAMES_BYTES = 128_000_000
"""Of frames, before they are compressed."""

_FOR_EVER = 1 << 60


def replay(record: MatchRecord, steps: Sequence[Step]) -> Iterator[tuple[RoomMachine, Change]]:
    """The room after the match's start and after each step. Raises `Refused` where the tape breaks a rule."""
    machine = _seat(record)
    yield machine, machine.room_step(record.started, _begin, record)
    for number, step in enumerate(steps, 1):
        try:
            change = take_step(machine, record.started + step.at, step)
        except Refused as refusal:
            raise _broken(record, f"Step {number} breaks the rules: {refusal}") from None
        yield machine, change
    outcome = machine.state.outcome
    if outcome is None:
        raise _broken(record, f"The match has not ended after its {len(steps)} steps: some are missing.")
    if (outcome.winners, outcome.reason) != (record.winners, record.reason):
        raise _broken(
            record,
            f"The stated result (winners {record.winners}, {quoted(record.reason)}) is not what the steps "
            f"give (winners {outcome.winners}, {quoted(outcome.reason)}).",
        )
    if (outcome.places, outcome.scores) != (record.places, record.scores):
        raise _broken(record, "The stated “places” or “scores” is not what the steps give.")
    if record.departures and (outcome.departures, outcome.aborted) != (record.departures, record.aborted):
        raise _broken(record, "The stated “departures” or “aborted” is not what the steps give.")


def frames(record: MatchRecord, steps: Sequence[Step]) -> list[Frame]:
    """What a coach is given."""
    return [
        Frame(machine.tree.now, change.position.phase, plain(change.events), machine.sight(None, 0))
        for machine, change in replay(record, steps)
    ]


def encode_frames(record: MatchRecord, steps: Sequence[Step], budget: Budget | None = None) -> bytes:
    """The `frames` of the protocol: what a watcher was sent, compressed."""
    packer = zlib.compressobj()
    parts, size = [packer.compress(b"\xdd" + (len(steps) + 1).to_bytes(4, "big"))], 0
    for number, (machine, change) in enumerate(replay(record, steps)):
        frame = msgspec.structs.asdict(change.position)
        frame |= {"at": machine.tree.now, "events": change.events, "patch": change.patch}
        if not number:
            frame |= {"patch": [], "view": machine.views.of(None)}
        encoded = msgspec.msgpack.encode(frame)
        size += len(encoded)
        if size > MAX_FRAMES_BYTES:
            raise Refused(
                f"This match is too long to show: over {MAX_FRAMES_BYTES // 10**6} MB.", "bad_request"
            )
        if budget is not None and budget.spent(number):
            raise Refused("The server had no time to replay this match. Try again later.", "unavailable")
        parts.append(packer.compress(encoded))
    return b"".join([*parts, packer.flush()])


def game_played(record: MatchRecord) -> Game:
    """The version that it was played under, if the game has kept that; otherwise the newest."""
    return find_game(record.game).at_version(record.game_version)


def _broken(record: MatchRecord, fault: str) -> Refused:
    game = game_played(record)
    if record.game_version < game.version:
        fault += f" It was played under older rules of {game.title} than these."
    return Refused(fault, "bad_request")


def _begin(room: Room, record: MatchRecord) -> None:
    room.begin_match(record.seed, game_played(record))
    room.state.paired = record.rated
    # The first release counted every match, and a later build every match that left two seats in play.
    if not record.departures or (record.departures.count(None) > 1 and not record.aborted):
        for index in range(len(record.entrants)):
            room.state.seat(index).acts = 1
    assert room.state.recording is not None
    room.state.recording.replay = record.replay


def _seat(record: MatchRecord) -> RoomMachine:
    game = game_played(record)
    if record.game_version > game.version:
        raise Refused(f"This match was played under newer rules of {game.title} than these.", "bad_request")
    state = new_room(
        "ACDEF",
        game,
        record.settings,
        [Person("host", "")],
        now=record.started,
        secret=0,
        patience=Patience(idle=_FOR_EVER, host=_FOR_EVER),
    )
    if len(record.entrants) != len(state.seats):
        raise Refused(
            f"The settings ask for {len(state.seats)} seats, but {len(record.entrants)} are listed.",
            "bad_request",
        )
    if len(record.options) not in (0, len(state.seats)):
        raise Refused(
            f"The “options” must have one entry for each of the {len(state.seats)} seats.", "bad_request"
        )
    state.extras.unattended = True
    state.extras.options = {f"p{index}": picked for index, picked in enumerate(record.options)}
    host = state.members.pop("host")
    for index, entrant in enumerate(record.entrants):
        player = f"p{index}"
        state.seats[index] = Seat(
            player, entrant.name, entrant.person, entrant.bot, entrant.ai, entrant.online, not entrant.person
        )
        if entrant.person or not state.members:
            state.members[player], state.host = host, player
    return RoomMachine.open(state)


def take_step(machine: RoomMachine, now: int, step: Step) -> Change:
    room, deadline = machine.room, machine.position.deadline
    if not room.in_match:
        raise Refused("The match was already over.")
    if now < machine.tree.now:
        raise Refused("Its time is before that of the step before it.")
    if step.pause is not None:
        machine.tree.now = now
        change = machine.allow_for_downtime(room.state.paused + max(step.pause, 0))
        if change is None:
            raise Refused("A pause must last at least a millisecond.")
        return change
    if step.seat is None:
        change = machine.expire(now)
        if change is None:
            raise Refused("No clock ran out at that time.")
        return change
    if deadline is not None and deadline <= now:
        raise Refused("The clock had run out before it.")
    if not 0 <= step.seat < len(room.state.seats):
        raise Refused(f"There is no seat {step.seat}.")
    if step.status is not None:
        return machine.room_step(now, _set_status, step.seat, step.status, step.departure)
    if not isinstance(step.action, dict):
        raise Refused("It names a seat, but no action.")
    action = read_action(room.game, step.action)
    if type(action) not in room.game.actions.values():
        raise Refused("Its action is not one of the game's.")
    return machine.step(now, room.play, Actor(f"p{step.seat}", step.seat), action)


def _set_status(room: Room, index: int, status: Status, departure: str | None) -> None:
    seat = room.state.seat(index)
    seat.ai, seat.online, seat.ready = status.ai, status.online, status.ready
    if status.resigned:
        room.depart(index, departure or "resigned")
    room.announce(index)
