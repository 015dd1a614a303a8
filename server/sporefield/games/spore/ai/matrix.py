"""The game that the seats' shortlisted moves make, and its mixed solution."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import permutations
from operator import mul
from typing import Generic, TypeVar

MoveT = TypeVar("MoveT", bound=Hashable)

ITERATIONS = 60


class Payoffs(Generic[MoveT]):
    """A matrix for each pair of seats. With two seats that is the whole game; with more, the full table would
    need too many playouts, so a seat's payoff is taken as the mean of its pairings."""

    def __init__(self) -> None:
        self._tallies: dict[tuple[int, int, MoveT, MoveT], tuple[float, int]] = {}

    def record(self, moves: Mapping[int, MoveT], payoffs: Mapping[int, float]) -> None:
        for seat, rival in permutations(moves, 2):
            key = (seat, rival, moves[seat], moves[rival])
            total, count = self._tallies.get(key, (0.0, 0))
            self._tallies[key] = (total + payoffs[seat], count + 1)

    def solve(self, shortlists: Mapping[int, Sequence[MoveT]]) -> dict[int, list[float]]:
        """Each seat's mix, by regret matching. Every pair of moves must have been recorded."""
        matrices = {
            seat: {
                rival: [[self._mean((seat, rival, move, reply)) for reply in replies] for move in moves]
                for rival, replies in shortlists.items()
                if rival != seat
            }
            for seat, moves in shortlists.items()
        }
        regrets = {seat: [0.0] * len(moves) for seat, moves in shortlists.items()}
        sums = {seat: [0.0] * len(moves) for seat, moves in shortlists.items()}
        mixes = {seat: _normalized(regret) for seat, regret in regrets.items()}
        for iteration in range(1, ITERATIONS + 1):
            for seat, against in matrices.items():
                by_rival = [
                    [sum(map(mul, row, mixes[rival])) for row in rows] for rival, rows in against.items()
                ]
                values = [sum(column) for column in zip(*by_rival, strict=True)]
                mean = sum(map(mul, values, mixes[seat]))
                regrets[seat] = [
                    max(0.0, old + new - mean) for old, new in zip(regrets[seat], values, strict=True)
                ]
                mixes[seat] = _normalized(regrets[seat])
                # Later iterations count for more, so the uniform start leaves next to no trace.
                sums[seat] = [
                    old + iteration**2 * new for old, new in zip(sums[seat], mixes[seat], strict=True)
                ]
        return {seat: _normalized(weights) for seat, weights in sums.items()}

    def _mean(self, key: tuple[int, int, MoveT, MoveT]) -> float:
        total, count = self._tallies[key]
        return total / count


def _normalized(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights] if total else [1 / len(weights)] * len(weights)
