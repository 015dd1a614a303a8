"""How a room shows itself: its own part of the view, and its line in the room list."""

from itertools import islice
from typing import Any

import msgspec

from sporefield.room.catalog import shown_settings
from sporefield.room.result import departure_of, shown_outcome
from sporefield.room.root import Room

NAMED_WATCHERS = 20
HALTED = (
    "The game failed on the server, through no fault of yours. The clocks have stopped. "
    "It will go on if the server is mended, and you are free to leave."
)


class SeatView(msgspec.Struct, gc=False, omit_defaults=True):
    player: str
    name: str
    ai: str | None
    online: bool
    ready: bool
    bot: bool
    autoplay: bool
    resigned: bool
    rematch: bool
    claimable_at: int | None
    departure: str | None
    eliminated: bool
    options: dict[str, Any] | None
    served: bool = False


class Watcher(msgspec.Struct, gc=False, omit_defaults=True):
    player: str
    name: str
    bot: bool = False


class Listing(msgspec.Struct, omit_defaults=True):
    room: str
    game: str
    settings: dict[str, Any]
    host: str
    names: list[str]
    free: int
    watchers: int
    status: str
    bots: list[int] = []
    """The places in `names` of those that are bots."""


def room_view(room: Room) -> dict[str, object]:
    state = room.state
    seated = {seat.player for _, seat in state.people()}
    watching = (Watcher(p, member.name, member.bot) for p, member in state.members.items() if p not in seated)
    return {
        "game": state.game,
        "version": room.version,
        "host": state.host,
        "host_until": None if room.in_match or state.extras.unattended else state.host_until,
        "settings": shown_settings(state.game, state.settings),
        "seats": [
            seat
            and SeatView(
                seat.player,
                seat.name,
                seat.ai,
                seat.online,
                seat.ready or (state.is_served(seat) and not room.in_match),
                seat.bot,
                seat.person and seat.ai is not None,
                seat.resigned,
                seat.rematch,
                room.claimable_at(index),
                departure_of(state, index) if room.in_match else None,
                state.is_eliminated(seat),
                room.shown_options(seat),
                state.is_served(seat),
            )
            for index, seat in enumerate(state.seats)
        ],
        "watchers": state.watchers,
        "audience": list(islice(watching, NAMED_WATCHERS)),
        "private": state.private,
        "reserved": state.extras.reserved,
        "rated": room.rated,
        "outcome": shown_outcome(state),
        "halted": HALTED if state.extras.halt else None,
    }


def listing(room: Room) -> Listing:
    state = room.state
    host = state.members.get(state.host)
    return Listing(
        room=state.code,
        game=state.game,
        settings=shown_settings(state.game, state.settings),
        host=host.name if host else "",
        names=[seat.name for seat in state.seats if seat],
        free=state.seats.count(None),
        watchers=state.watchers,
        status="match" if room.in_match else "finished" if state.outcome else "lobby",
        bots=[place for place, seat in enumerate(filter(None, state.seats)) if seat.bot],
    )


def is_listed(room: Room) -> bool:
    state = room.state
    if state.private or state.closed or state.extras.halt:
        return False
    # A lobby that can be joined, or a match that can be watched.
    return not room.deserted and (room.in_match or not (state.paired or state.outcome))
