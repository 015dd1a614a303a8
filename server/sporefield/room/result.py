"""A match's result. The room's outcome and the stored record come from one place, so they always agree."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import asdict, replace

from sporefield.engine import Game
from sporefield.room.options import shown_options
from sporefield.room.state import Outcome, RoomState, Seat
from sporefield.room.tape import MAX_STEPS, RECORD_VERSION, MatchRecord

LARGEST_SCORE = 2**53 - 1
"""JavaScript holds no larger whole number exactly."""


class Ending(NamedTuple):
    winners: list[int]
    reason: str
    places: list[int] | None = None
    scores: list[int | float] | None = None


def checked_ending(
    seats: int,
    winners: Sequence[int],
    reason: str,
    places: Sequence[int] | None,
    scores: Sequence[float] | None,
) -> Ending:
    """A game's mistake fails its step, rather than a rating or a stored match later."""
    for name, numbers in ("places", places), ("scores", scores):
        if numbers is not None and (not isinstance(numbers, Sequence) or len(numbers) != seats):
            raise ValueError(
                f"{name} must be a list with one number for each of the {seats} seats: {numbers!r}"
            )
    if not all(type(place) is int and 1 <= place <= seats for place in places or ()):
        raise ValueError(f"each place must be a whole number from 1 to {seats}: {places!r}")
    if not all(type(one) in (int, float) and abs(one) <= LARGEST_SCORE for one in scores or ()):
        raise ValueError(f"each score must be an int or a float, and no larger than 2**53 - 1: {scores!r}")
    return Ending(list(winners), reason, list(places) if places else None, list(scores) if scores else None)


def by_resignation(state: RoomState, game: Game, playing: list[int]) -> Ending | None:
    if game.cooperative:
        return None if any(state.seat(index).person for index in playing) else Ending([], "resign")
    return Ending(playing, "resign") if len(playing) <= 1 else None


def departure_of(state: RoomState, index: int) -> str | None:
    """An older release stored only that the seat had resigned."""
    seat = state.seats[index]
    return state.extras.departures.get(index, "resigned") if seat and seat.resigned else None


def record_of(state: RoomState, game: Game, now: int, ending: Ending, aborted: bool) -> MatchRecord:
    recording, seats = state.recording, [seat for seat in state.seats if seat]
    assert recording is not None
    return MatchRecord(
        version=RECORD_VERSION,
        replay=recording.replay,
        game=state.game,
        game_version=game.version,
        settings=state.settings,
        entrants=[replace(one, name=seat.name) for one, seat in zip(recording.entrants, seats, strict=True)],
        seed=recording.seed,
        started=recording.started,
        ended=now,
        winners=ending.winners,
        reason=ending.reason,
        rated=state.paired and not (game.cooperative or aborted),
        steps=recording.steps,
        departures=[departure_of(state, index) for index in range(len(seats))],
        aborted=aborted,
        paired=state.paired,
        room=state.code,
        places=ending.places,
        scores=ending.scores,
        options=[picked for seat in seats if (picked := shown_options(state, game, seat)) is not None],
    )


def outcome_of(record: MatchRecord) -> Outcome:
    return Outcome(
        winner=record.winners[0] if record.winners else None,
        winners=record.winners,
        reason=record.reason,
        names=[entrant.name for entrant in record.entrants],
        replay=record.replay if record.steps <= MAX_STEPS else None,
        players=[entrant.player for entrant in record.entrants],
        aborted=record.aborted,
        departures=record.departures,
        bots=[seat for seat, entrant in enumerate(record.entrants) if entrant.bot] or UNSET,
        places=record.places,
        scores=record.scores,
    )


def shown_outcome(state: RoomState) -> dict[str, object] | None:
    """With the fields that are left out of the stored one."""
    if state.outcome is None:
        return None
    fields = asdict(_with_players(state, state.outcome))
    return {name: value for name, value in fields.items() if value is not UNSET}


def _with_players(state: RoomState, outcome: Outcome) -> Outcome:
    """An older release stored no players. Whoever still sits under the same name is taken to have played."""
    if outcome.players:
        return outcome
    stayed: Sequence[Seat | None] = [
        seat if seat and seat.name == name else None
        for seat, name in zip(state.seats, outcome.names, strict=True)
    ]
    return replace(
        outcome,
        players=[seat.player if seat else "" for seat in stayed],
        departures=[departure_of(state, index) if seat else None for index, seat in enumerate(stayed)],
    )
