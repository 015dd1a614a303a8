"""A seat as its game sees it."""

from typing import Any

from sporefield.engine import Game
from sporefield.room.options import options_of
from sporefield.room.state import RoomState


class StatusOfSeat:
    __slots__ = ("_game", "_seat", "_state")

    def __init__(self, state: RoomState, game: Game, index: int) -> None:
        self._state, self._game, self._seat = state, game, state.seat(index)

    @property
    def ai(self) -> str | None:
        return self._seat.ai

    @property
    def online(self) -> bool:
        return self._seat.online

    @property
    def ready(self) -> bool:
        return self._seat.ready

    @property
    def resigned(self) -> bool:
        return self._seat.resigned

    @property
    def eliminated(self) -> bool:
        return self._state.is_eliminated(self._seat)

    @property
    def options(self) -> Any:
        return options_of(self._state, self._game, self._seat)

    def __getattr__(self, name: str) -> Any:
        # The first release gave games the stored seat itself, so some may read its other fields.
        return getattr(self._seat, name)
