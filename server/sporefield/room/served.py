"""Bots that a host has seated like an AI level. Each plays over its own connection, but is only a guest."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sporefield.engine import Refused
from sporefield.room import idle, roster
from sporefield.room.actions import Joined
from sporefield.room.state import MAX_PEOPLE, Member, Person, RoomState, Seat

if TYPE_CHECKING:
    from sporefield.room.root import Room

GRACE_MS = 3000
"""How long a match waits for a bot that is offline: enough to connect again, and less than a turn."""


def check_place(room: Room, host: str, bot: Person) -> None:
    """Raises `Refused` unless that player may seat that bot now."""
    state = room.state
    room.require_host(room.actor(host), "add a bot")
    if room.in_match or state.paired:
        raise Refused("A bot can only be added before a match, and never to a quick match.")
    if bot.player in state.members:
        raise Refused(f"{bot.name} is in this room already, and can take only one seat.")
    if state.free_seat() is None or len(state.members) >= MAX_PEOPLE:
        raise Refused("Every seat is taken.", "room_full")


def seat(room: Room, host: str, bot: Person) -> None:
    check_place(room, host, bot)
    state = room.state
    idle.note_action(state, room.actor(host), room.now)
    state.kicked = [player for player in state.kicked if player != bot.player]
    state.members[bot.player] = Member(bot.name, True, [])
    state.extras.served.append(bot.player)
    roster.take_seat(state, bot.player, None)
    room.emit(Joined(bot.player, bot.name, state.seat_of(bot.player)))


def require_online(state: RoomState) -> None:
    """A bot that is still on its way to its seat does not hold a match up."""
    for _, taken in _seats(state):
        if not taken.online and taken.away_since is not None:
            raise Refused(f"{taken.name} is offline.")


def stand_in_times(room: Room) -> dict[int, int]:
    """By seat: when a level takes over from a bot that is offline. It is later if the site is at fault."""
    state = room.state
    if not (state.extras.served and room.in_match and room.game.levels):
        return {}
    return {
        index: max(room.now, taken.away_since + GRACE_MS, state.extras.excused.get(taken.player, 0))
        for index, taken in _seats(state)
        if taken.away_since is not None and taken.ai is None and not state.is_out(taken)
    }


def _seats(state: RoomState) -> list[tuple[int, Seat]]:
    return [(index, taken) for index, taken in state.people() if state.is_served(taken)]
