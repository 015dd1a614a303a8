"""A move that another level makes for an AI which has failed, or found no time to think."""

from collections.abc import Mapping
from typing import Any

from sporefield.engine import Actor, Event
from sporefield.room.actions import read_action
from sporefield.room.machine import AiTurn, Change, RoomMachine


class Fallback(Event, tag="room.fallback"):
    seat: int
    level: str
    instead_of: str


def act_instead(
    machine: RoomMachine, now: int, turn: AiTurn, level: str, action: Mapping[str, Any]
) -> Change:
    """The room is told in the same step, so it hears of exactly the moves that were stored."""
    room = machine.room

    def play() -> None:
        room.emit(Fallback(turn.seat, level, turn.level), to=[turn.seat] if room.waits_in_secret else None)
        room.play(Actor(room.state.seat(turn.seat).player, turn.seat), read_action(room.game, action))

    return machine.step(now, play)
