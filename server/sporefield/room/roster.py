"""Who is in a room, who is online, and who hosts."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

from sporefield.engine import Refused
from sporefield.room.actions import Departure, HostChanged, Joined, Left
from sporefield.room.state import MAX_KICKED, MAX_PEOPLE, Member, Person, RoomState, Seat

if TYPE_CHECKING:
    from sporefield.room.root import Room


def check_welcome(state: RoomState, player: str) -> None:
    if player in state.kicked:
        raise Refused("The host has removed you from this room.", "forbidden")


def check_space(people: int) -> None:
    if people >= MAX_PEOPLE:
        raise Refused(f"This room already holds {MAX_PEOPLE} people.", "room_full")


def has_joined(state: RoomState, person: Person, node: str, watch: bool) -> bool:
    """Whether `join` would change nothing, as for a second tab."""
    member = state.members.get(person.player)
    return (
        member is not None
        and node in member.nodes
        and (member.name, member.bot) == (person.name, person.bot)
        and (watch or state.seat_of(person.player) is not None)
    )


def join(room: Room, person: Person, node: str, watch: bool) -> None:
    state, player = room.state, person.player
    check_welcome(state, player)
    newcomer = player not in state.members
    if newcomer:
        check_space(len(state.members) + state.crowd_size())
        state.members[player] = Member(person.name, person.bot, [])
    if not watch and state.seat_of(player) is None:
        take_seat(state, player, None)
    state.members[player].bot = person.bot or player in state.extras.served
    rename(room, player, person.name)
    if newcomer:
        room.emit(Joined(player, person.name, state.seat_of(player)))
    set_presence(room, player, node, True)


def take_seat(state: RoomState, player: str, index: int | None) -> None:
    if state.extras.reserved:
        raise Refused("The seats of this room are reserved. You can still watch.", "room_full")
    if index is None:
        index = state.free_seat()
        if index is None:
            raise Refused("Every seat is taken. You can still watch.", "room_full")
    elif index >= len(state.seats):
        raise Refused(f"There is no seat {index} in this room.", "bad_request")
    elif state.seats[index] is not None:
        raise Refused("That seat is taken.", "room_full")
    if (former := state.seat_of(player)) is not None:
        state.seats[former] = None
    state.withdraw_rematches()
    member = state.members[player]
    state.seats[index] = Seat(player, member.name, bot=member.bot, online=bool(member.nodes))


def seat_ai(state: RoomState, index: int, level: str) -> None:
    player = next(f"ai-{n}" for n in count() if state.seat_of(f"ai-{n}") is None)
    first, taken = f"{level.replace('_', ' ').capitalize()} AI", {seat.name for seat in state.seats if seat}
    name = next(name for n in count(1) if (name := first if n == 1 else f"{first} {n}") not in taken)
    state.seats[index] = Seat(player, name, person=False, ai=level, online=True, ready=True)


def rename(room: Room, player: str, name: str) -> None:
    member = room.state.members[player]
    member.name = name
    if (index := room.state.seat_of(player)) is not None:
        seat = room.state.seat(index)
        seat.name, seat.bot = name, member.bot


def set_presence(room: Room, player: str, node: str, present: bool) -> None:
    state = room.state
    member = state.members[player]
    member.nodes = [other for other in member.nodes if other != node] + [node] * present
    index, online = state.seat_of(player), bool(member.nodes)
    # Visitors come and go in a listed lobby, and must not keep a forgotten one open.
    if player == state.host or (index is not None and (state.matches or state.extras.reserved)):
        state.active_at = room.now
    if index is None:
        if not online and player != state.host:
            remove(room, player, "away")
    elif room.state.seat(index).online != online:
        room.set_online(index, online)


def kick(room: Room, player: str) -> None:
    state = room.state
    if player == state.host:
        raise Refused("You cannot remove yourself. Leave the room instead.")
    if player in state.kicked or not (player in state.members or state.crowded):
        raise Refused("That player is not in this room.", "not_found")
    if state.seat_of(player) is not None and (room.in_match or state.paired):
        raise Refused("A player cannot be removed in the middle of their match.")
    if len(state.kicked) >= MAX_KICKED:
        raise Refused(f"This room has already removed {MAX_KICKED} people. Open a new, private room.")
    state.kicked.append(player)
    if player in state.members:
        remove(room, player, "kicked")
    else:  # Only their own node knows the people of its crowd.
        room.emit(Left(player, "", None, "kicked"))


def remove(room: Room, player: str, reason: Departure) -> None:
    state = room.state
    index = state.seat_of(player)
    room.emit(Left(player, state.members[player].name, index, reason))
    if index is not None and state.keeps_seat_for(player):
        state.members[player].nodes, seat = [], state.seat(index)
        seat.online, seat.ready, seat.away_since = False, False, None
        return
    del state.members[player]
    if index is not None and room.in_match:
        room.abandon(index)
    elif index is not None:
        state.seats[index] = None
        state.withdraw_rematches()
        if state.paired:
            room.close()
    state.extras.served = [bot for bot in state.extras.served if bot != player]
    # The back end that set a match up expects its result, even if only AIs are left to play it.
    if len(state.members) == len(state.extras.served) and not (state.extras.reserved and room.in_match):
        room.close()


def make_host(room: Room, player: str) -> None:
    state, member = room.state, room.state.members[player]
    state.host, state.extras.host_idle_since = player, None
    state.host_away_since = None if member.nodes else room.now
    if member.nodes:
        state.active_at = room.now
    room.emit(HostChanged(player, member.name))


def pass_on_host(room: Room) -> None:
    """Pass the room on if its host has left, or has been away for too long and someone else is here."""
    state = room.state
    if state.extras.reserved:
        return
    host = state.members.get(state.host)
    if host is not None and host.nodes:
        state.host_away_since = None
        return
    if state.host_away_since is None:
        state.host_away_since = room.now
    if host is not None and room.now < state.host_away_since + state.patience.host:
        return

    def fitness(player: str) -> tuple[bool, bool, bool]:
        member = state.members[player]
        return bool(member.nodes), not member.bot, state.seat_of(player) is not None

    heirs = [player for player in state.members if player not in state.extras.served]
    former, heir = state.host, max(heirs, key=fitness)
    online = bool(state.members[heir].nodes)
    if host is None or online:
        make_host(room, heir)
        if host is not None and state.seat_of(former) is None:
            remove(room, former, "away")
