"""What a game may ask of the room that it is played in."""

from collections.abc import Sequence
from typing import Protocol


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


class Table(Protocol):
    def seat(self, seat: int) -> SeatStatus: ...

    def playing(self) -> list[int]:
        """The seats that have not resigned."""

    def resign(self, seat: int) -> None:
        """Resign for a seat, as when its clock has run out. `on_seat_change` is not called for it."""

    def clear_ready(self) -> None:
        """Ask every person to send `ready` again."""

    def finish(self, winners: Sequence[int], reason: str) -> None:
        """End the match once the current step is over; its view at that moment stays on show.

        No winners is a draw, or a shared defeat. A game need not call this for resignations: the room
        ends a match that has one seat left, or in a cooperative game no person.
        """
