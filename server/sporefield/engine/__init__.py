"""Phase trees, and what a game must provide. The names in `__all__` are all that a game needs."""

from sporefield.engine.game import Budget, Coach, Frame, Game, Level, Query, Settings, View
from sporefield.engine.phase import Phase
from sporefield.engine.table import SeatStatus, Table
from sporefield.engine.vocabulary import Action, Actor, Event, Refused

__all__ = [
    "Action",
    "Actor",
    "Budget",
    "Coach",
    "Event",
    "Frame",
    "Game",
    "Level",
    "Phase",
    "Query",
    "Refused",
    "SeatStatus",
    "Settings",
    "Table",
    "View",
]
