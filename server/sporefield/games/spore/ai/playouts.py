"""Valuing moves by playing the round out, for as long as a budget lasts."""

from collections.abc import Callable, Sequence
from math import tanh
from random import Random

from sporefield.engine import Budget
from sporefield.games.spore.ai.policy import Policy
from sporefield.games.spore.ai.position import Plan, Position

Plans = list[Plan | None]

WIN_WEIGHT = 0.3
"""The part of a payoff that is the win itself. The rest is the margin, which is far less noisy."""
WIDE_MARGIN = 0.15
"""As a share of the board: a lead beyond this is worth little more."""


class BudgetSpent(Exception):
    """Ends a search wherever it is."""


class Playouts:
    """One playout is one step of the budget."""

    def __init__(self, position: Position, seed: int, budget: Budget) -> None:
        self.position = position
        self.random = Random(seed)
        self.policy = Policy(position.field.grid, self.random)
        self.done = 0
        self._budget = budget

    def end_after(self, plans: Sequence[Plan | None]) -> Position:
        if self._budget.spent(self.done):
            raise BudgetSpent
        self.done += 1
        return self.policy.play_out(self.position.after(plans))

    def knockout(
        self, seat: int, plans: list[Plan], rivals: Callable[[], Plans], keep: int, playouts: int = 1
    ) -> list[Plan]:
        """The `keep` best of `plans`, best first: each heat drops the worse half and doubles the playouts."""
        totals = dict.fromkeys(plans, 0.0)
        while True:
            for _ in range(playouts):
                # All meet the same rival moves, so that luck in those does not tell them apart.
                moves = rivals()
                for plan in plans:
                    moves[seat] = plan
                    totals[plan] += payoff(self.end_after(moves), seat)
            plans = sorted(plans, key=totals.__getitem__, reverse=True)[: max(keep, len(plans) // 2)]
            if len(plans) <= keep:
                return plans
            playouts *= 2


def payoff(end: Position, seat: int) -> float:
    """From -1 to 1."""
    counts = end.counts()
    margin = counts[seat] - max(counts[rival] for rival in end.field.playing if rival != seat)
    won = (margin > 0) - (margin < 0)
    return WIN_WEIGHT * won + (1 - WIN_WEIGHT) * tanh(margin / (WIDE_MARGIN * end.field.grid.area))


def win_shares(end: Position) -> list[float]:
    """For each seat 1 or 0, or its share of a draw."""
    counts, playing = end.counts(), end.field.playing
    most = max(counts[seat] for seat in playing)
    leaders = [seat for seat in playing if counts[seat] == most]
    return [(seat in leaders) / len(leaders) for seat in range(len(counts))]
