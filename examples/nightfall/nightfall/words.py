"""What the game and its players say to each other: settings, actions and events."""

from typing import Annotated, Literal

from msgspec import Meta

from sporefield.engine import Action, Event, Settings

Role = Literal["wolf", "seer", "villager"]
Seat = Annotated[int, Meta(ge=0, le=7, title="Seat")]
Claim = Literal["suspect", "trust", "saw_wolf", "saw_no_wolf"]
"""Whoever says what they *saw* claims to be the seer. Anyone may."""


class Rules(Settings, frozen=True, kw_only=True):
    seats: Annotated[int, Meta(ge=5, le=8, title="Seats", description="From seven, two are wolves.")] = 6
    night_seconds: Annotated[int, Meta(ge=2, le=60, title="Seconds a night")] = 15
    day_seconds: Annotated[
        int, Meta(ge=10, le=600, title="Seconds to talk", description="The vote then gets as long again.")
    ] = 90


class Bite(Action, frozen=True):
    target: Seat


class Inspect(Action, frozen=True):
    target: Seat


class Say(Action, frozen=True):
    claim: Claim
    about: Seat


class KeepQuiet(Action, frozen=True):
    pass


class Vote(Action, frozen=True):
    target: Seat | None
    """None abstains."""


class Prowled(Event):
    """For the wolves only."""

    seat: int
    target: int


class Vision(Event):
    """For the seer only."""

    target: int
    wolf: bool


class Bitten(Event):
    seat: int


class Banished(Event):
    seat: int | None
    """None after a tie."""
