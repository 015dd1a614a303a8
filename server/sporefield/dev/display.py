"""A room as the workbench page shows it: its phases and their states, each view, the steps and the events."""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any

import msgspec
from rich.pretty import pretty_repr

from sporefield.dev.cautions import nobody_to_move, old_version
from sporefield.dev.clock import is_paused
from sporefield.dev.rewind import is_deadline, is_listed, is_move
from sporefield.engine import Game
from sporefield.engine.snapshot import read_snapshot
from sporefield.engine.tree import AnyPhase
from sporefield.engine.vocabulary import type_name
from sporefield.room.halted import HaltedMachine, restore_room
from sporefield.room.state import RoomState
from sporefield.room.tape import Step
from sporefield.service.watchdog import watchdog
from sporefield.store.rooms.entries import Entry

MOST_LINES = 200
"""Of steps, and of commits whose events are listed."""
_RESULT = ("winners", "reason", "places", "scores")
_NOT_OF_THE_MATCH = ("joined", "left", "paused", "halted")

Row = dict[str, Any]


def show(game: Game, snapshot: bytes, steps: Sequence[Step], log: Sequence[Entry], now: int) -> Row:
    with redirect_stdout(io.StringIO()), watchdog:
        machine = restore_room(snapshot)
        state, halted = machine.state, isinstance(machine, HaltedMachine)
        stuck = None if halted else nobody_to_move(machine, steps)
    stored = read_snapshot(snapshot).phases[1:] if state.recording else []
    # A halted room has no phase objects, but its states are still there as plain data.
    states = (
        [msgspec.msgpack.decode(p.state) for p in stored]
        if halted
        else [p.state for p in machine.tree.phases[1:]]
    )
    listed = list(enumerate((place for place, step in enumerate(steps) if is_listed(step)), 1))
    deadline, paused = machine.position.deadline, is_paused(machine, now)
    return {
        "room": state.code,
        "stage": "halted" if halted else machine.position.phase[0],
        "settings": game.added_defaults | state.settings,
        "waiting": machine.waiting,
        "timed": deadline is not None,
        "paused": paused,
        "time_left": deadline - machine.tree.now if paused and deadline is not None else None,
        "old_version": old_version(game, state),
        "stuck": stuck,
        "views": [_text(machine.sight(seat, 0)["match"]) for seat in (*range(len(state.seats)), None)],
        "tree": _tree(game.at_version(state.extras.version).match, machine.position.phase),
        "states": [
            {"phase": phase.id, "state": _text(one)} for phase, one in zip(stored, states, strict=False)
        ],
        "outcome": state.outcome and _text({name: getattr(state.outcome, name) for name in _RESULT}),
        "steps": [
            _step(steps[place]) | {"number": n, "keep": place + 1} for n, place in listed[-MOST_LINES:]
        ],
        "can_step_back": any(map(_is_play, steps)),
        "events": [row for entry in log for row in _events(entry, state)],
    }


def _text(value: object, width: int = 42) -> str:
    return pretty_repr(value, max_width=width, indent_size=2, max_length=500, max_string=1000, max_depth=16)


def _tree(phase: type[AnyPhase], path: Sequence[str], above: tuple[type[AnyPhase], ...] = ()) -> Row:
    active = bool(path) and path[0] == phase.id
    # A phase may nest itself, and is then drawn only as deep as it is in use.
    children = phase.child_phases if active or phase not in above else ()
    return {
        "id": phase.id,
        "active": active,
        "actions": list(map(type_name, phase.actions)),
        "children": [_tree(child, path[1:] if active else (), (*above, phase)) for child in children],
    }


def _is_play(step: Step) -> bool:
    return is_move(step) or is_deadline(step)


def _call(fields: dict[str, Any], tag: str) -> str:
    rest = " ".join(f"{name}={_text(value, 10_000)}" for name, value in fields.items() if name != tag)
    return f"{fields.get(tag)} {rest}".rstrip()


def _step(step: Step) -> Row:
    if step.action is not None:
        text = _call(step.action, "type")
    elif (status := step.status) is not None:
        text = step.departure or ("ready" if status.online else "offline")
    else:
        text = "the clock runs out"
    return {"seat": step.seat, "text": text, "minor": not _is_play(step)}


def _events(entry: Entry, state: RoomState) -> list[Row]:
    public = msgspec.msgpack.decode(entry.events)
    rows = [
        {"text": _call(event, "kind"), "to": None}
        for event in public
        if event["kind"] not in _NOT_OF_THE_MATCH
    ]
    hearers: dict[str, list[int | None]] = {}
    for player, events in entry.private_events.items():
        for event in msgspec.msgpack.decode(events):
            if event not in public:
                hearers.setdefault(_call(event, "kind"), []).append(state.seat_of(player))
    return [*rows, *({"text": text, "to": seats} for text, seats in hearers.items())]
