"""The arena's figures. `Report` is also its JSON."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist
from typing import Any

import msgspec

from sporefield.arena.plan import Plan
from sporefield.arena.referee import UNFINISHED, Result

_Z = NormalDist().inv_cdf(0.975)


class Standing(msgspec.Struct):
    name: str
    matches: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    score: float | None
    """A win counts 1, and a draw is shared among the seats. None before any match."""
    interval: tuple[float, float]


class Report(msgspec.Struct):
    version: int
    game: str
    settings: dict[str, Any]
    seed: int
    players: list[Standing]
    seats: list[Standing]
    matches: list[Result]


def wilson(score: float, trials: int) -> tuple[float, float]:
    """The 95% interval of a share. Unlike the usual one, it is not empty at 0 and at 1."""
    if not trials:
        return 0.0, 1.0
    spread = _Z**2 / trials
    middle = (score + spread / 2) / (1 + spread)
    half = sqrt(spread * score * (1 - score) + spread**2 / 4) / (1 + spread)
    return round(max(0.0, middle - half), 4), round(min(1.0, middle + half), 4)


def report(plan: Plan, results: Sequence[Result], cooperative: bool) -> Report:
    ordered = sorted(results, key=lambda result: result.match)
    players = [
        _standing(player.name, [(result, _seats_of(index, result)) for result in ordered], cooperative)
        for index, player in enumerate(plan.players)
    ]
    seats = [
        _standing(f"seat {seat}", [(result, {seat}) for result in ordered], cooperative)
        for seat in range(plan.settings["seats"])
    ]
    return Report(1, plan.game, plan.settings, plan.seed, players, seats, ordered)


def _seats_of(player: int, result: Result) -> set[int]:
    return {seat for seat, index in enumerate(result.players) if index == player}


def _standing(name: str, sittings: list[tuple[Result, set[int]]], cooperative: bool) -> Standing:
    played = [(result, seats) for result, seats in sittings if seats]
    wins = sum(not seats.isdisjoint(result.winners) for result, seats in played)
    shares = [
        len(seats) / len(result.players)
        for result, seats in played
        if not (result.winners or cooperative or result.reason == UNFINISHED)
    ]
    forfeits = sum(forfeit.seat in seats for result, seats in played for forfeit in result.forfeits)
    count = len(played)
    score = (wins + sum(shares)) / count if count else None
    losses = count - wins - len(shares)
    return Standing(name, count, wins, len(shares), losses, forfeits, score, wilson(score or 0, count))
