"""When the others may claim a seat whose player is absent or idle, in a match without a clock."""

from sporefield.engine import Game, Refused
from sporefield.room.state import RoomState, Seat

THINKING_CLAIMS = 9
"""A rival who chose to play without a clock may think for this many claim times before being idle."""


def idle_times(state: RoomState, game: Game) -> dict[int, int]:
    """By seat: when it counts as absent, unless its player acts first."""
    allowed = (1 if game.cooperative else THINKING_CLAIMS) * state.patience.claim
    return {index: since + allowed for index, since in state.extras.awaited_since.items()}


def claimable_at(state: RoomState, game: Game, index: int, now: int) -> int | None:
    seat, idle_at = state.seat(index), idle_times(state, game).get(index)
    since = idle_at if seat.online and idle_at is not None and idle_at <= now else seat.away_since
    return None if since is None or state.is_out(seat) or seat.ai else since + state.patience.claim


def require_claimable(seat: Seat, since: int | None, now: int) -> None:
    if since is None:
        raise Refused(
            "A seat can be claimed only when its player has gone, or is idle, in a match without a clock."
        )
    if now < since:
        seconds = -((now - since) // 1000)
        raise Refused(f"{seat.name} has {seconds} more second{'s' * (seconds != 1)} to come back.")
