"""What a game may ask of the room that it is played in."""

from collections.abc import Sequence
from typing import Any, Protocol


class SeatStatus(Protocol):
    @property
    def ai(self) -> str | None:
        """The level that plays this seat, also on a person's behalf; None while a person plays it."""

    @property
    def online(self) -> bool: ...

    @property
    def ready(self) -> bool: ...

    @property
    def resigned(self) -> bool: ...

    @property
    def eliminated(self) -> bool: ...

    @property
    def options(self) -> Any:
        """What the seat picked, as the game's `seat_options` class; None if the game has none."""


class Table(Protocol):
    def seat(self, seat: int) -> SeatStatus: ...

    def playing(self) -> list[int]:
        """The seats that have neither resigned nor been eliminated."""

    def resign(self, seat: int) -> None:
        """Resign for a seat, as when its clock has run out. `on_seat_change` is not called for it."""

    def eliminate(self, seat: int) -> None:
        """Put a seat out of play. It may still be a winner. `on_seat_change` is not called for it."""

    def clear_ready(self) -> None:
        """Ask every person to send `ready` again."""

    def finish(
        self,
        winners: Sequence[int],
        reason: str,
        places: Sequence[int] | None = None,
        scores: Sequence[float] | None = None,
    ) -> None:
        """End the match once the current step is over; its view at that moment stays on show.

        No winners is a draw, or a shared defeat. A game need not call this for resignations: the room
        ends a match that has one seat left, or in a cooperative game no person.

        `places` and `scores` each have one number for every seat. Place 1 is first, and seats may share one.
        """
