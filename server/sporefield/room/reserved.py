"""A room that a site's back end has set up. Its seats are fixed, it has no host, and it starts by itself."""

from collections.abc import Sequence

from sporefield.engine import Game, Refused
from sporefield.room import roster
from sporefield.room.catalog import read_level
from sporefield.room.state import Member, Person, RoomState, Seat


def reserve(state: RoomState, game: Game, seats: Sequence[Person | str]) -> None:
    """Each seat is a person, or the name of an AI level."""
    if len(seats) != len(state.seats):
        raise Refused(
            f"The settings ask for {len(state.seats)} seats, but {len(seats)} are listed.", "bad_request"
        )
    for index, one in enumerate(seats):
        if isinstance(one, str):
            roster.seat_ai(state, index, read_level(game, one))
        elif one.player in state.members:
            raise Refused("One person cannot have two seats.", "bad_request")
        else:
            state.members[one.player] = Member(one.name, one.bot, [])
            roster.take_seat(state, one.player, index)
    state.private = state.extras.reserved = True


def have_all_come(state: RoomState, now: int) -> bool:
    """Someone who came and has been gone for long is waited for again, or a clock would run against them."""

    def has_come(seat: Seat) -> bool:
        return seat.online or (seat.away_since is not None and now < seat.away_since + state.patience.claim)

    return all(has_come(seat) for _, seat in state.people())
