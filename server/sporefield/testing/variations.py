"""The ways in which a game can be set up: its seat counts, and what the seats pick."""

from collections.abc import Mapping
from itertools import chain
from random import Random
from typing import Any

import msgspec
from msgspec import inspect

from sporefield.engine import Game, Refused
from sporefield.room.catalog import complete_settings
from sporefield.testing.driving import Breach, begin
from sporefield.testing.junk import junk_struct
from sporefield.testing.script import Script

MOST_SEATS = 24
"""Above this, only the largest count that the settings allow is played."""
USUAL_SEATS = range(2, 9)
"""Where the settings give no bound."""
_PICKS = 50


class NoStart(Exception):
    """The game refuses to start, whatever the seats pick."""


def seat_counts(game: Game, settings: Mapping[str, Any]) -> list[int]:
    """Every count that goes with the other settings."""
    kind = next(field.type for field in msgspec.structs.fields(game.settings) if field.name == "seats")
    bounds = inspect.type_info(kind)
    bounds = bounds.type if isinstance(bounds, inspect.Metadata) else bounds
    counts = {*range(1, MOST_SEATS + 1)}
    if isinstance(bounds, inspect.IntType):
        low, high = bounds.ge or bounds.gt or USUAL_SEATS[0], bounds.le or bounds.lt or USUAL_SEATS[-1]
        counts = {*range(max(low, 1), min(high, MOST_SEATS) + 1), high - bool(bounds.lt)}
    counts.add(complete_settings(game, settings)["seats"])
    return [seats for seats in sorted(counts) if allows(game, {**settings, "seats": seats})]


def allows(game: Game, settings: Mapping[str, Any]) -> bool:
    try:
        complete_settings(game, settings)
    except Refused:
        return False
    return True


def set_up(game: Game, settings: Mapping[str, Any], seed: int) -> Script:
    """With the seed 0 every seat keeps its default options, and with any other each picks at random.

    A game may refuse to start, as when a team is empty. The seats then pick again.
    """
    random, seats, kind = Random(seed), range(complete_settings(game, settings)["seats"]), game.seat_options
    picks = ([_pick(kind, random) for _ in seats] for _ in range(_PICKS)) if kind else ()
    refusal = None
    for options in chain(picks, [[]]) if seed else chain([[]], picks):
        try:
            begin(game, script := Script(settings, seed, options=options))
        except Breach as breach:
            if not isinstance(refusal := breach.__cause__, Refused):
                raise
        else:
            return script
    raise NoStart(str(refusal))


def _pick(kind: type[msgspec.Struct], random: Random) -> dict[str, Any] | None:
    for _ in range(_PICKS):
        try:
            msgspec.convert(picked := junk_struct(kind, random), kind)
        except msgspec.ValidationError:
            continue
        return picked
    return None
