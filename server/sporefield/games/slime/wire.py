"""Slime's settings, actions and events."""

from typing import Annotated

from msgspec import Meta

from sporefield.engine import Action, Event, Settings
from sporefield.games.slime.fighting import Strike

Direction = Annotated[int, Meta(ge=-1, le=1)]
LONGEST_STEER = 60_000


class SlimeSettings(Settings, frozen=True, kw_only=True):
    seats: Annotated[int, Meta(ge=1, le=3, title="Seats", description="The Slime and its friends")] = 1


class Steer(Action, frozen=True):
    dx: Direction
    dy: Direction
    duration: Annotated[int, Meta(ge=1, le=LONGEST_STEER)] | None = None
    """Let go after this many milliseconds."""
    mark: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    """Comes back in the actor, so that a client that predicts knows which steers the view includes."""


class Choose(Action, frozen=True):
    option: int


class Back(Action, frozen=True):
    pass


class Triggered(Event):
    event: str
    seat: int


class MapChanged(Event):
    map: str


class FightStart(Event):
    group: str


class Struck(Event):
    strike: Strike


class FightEnd(Event):
    group: str
    won: bool
