"""The game that the seats' shortlisted moves make, and its mixed solution."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import permutations
from operator import mul
from typing import Generic, TypeVar

MoveT = TypeVar("MoveT", bound=Hashable)

ITERATIONS = 60


class Payoffs(Generic[MoveT]):
    """A matrix for each pair of seats.

    With two seats that is the whole game. With more, the full table would need too many playouts, so a
    seat's payoff is taken as the mean of its pairings.
    """

    def __init__(self) -> None:
        self._tallies: dict[tuple[int, int, MoveT, MoveT], tuple[float, int]] = {}

    def record(self, moves: Mapping[int, MoveT], payoffs: Mapping[int, float]) -> None:
        for seat, rival in permutations(moves, 2):
            key = (seat, rival, moves[seat], moves[rival])
            total, count = self._tallies.get(key, (0.0, 0))
            self._tallies[key] = (total + payoffs[seat], count + 1)

    def solve(
        self, shortlists: Mapping[int, Sequence[MoveT]], habits: Mapping[int, Mapping[MoveT, float]]
    ) -> dict[int, list[float]]:
        """Each seat's mix over its shortlist, by regret matching. Every pairing must have been recorded.

        `habits` gives moves that a seat makes with a fixed chance, whatever its mix says.
        """
        tables = {
            seat: {
                rival: [self._row(seat, move, rival, replies, habits.get(rival, {})) for move in moves]
                for rival, replies in shortlists.items()
                if rival != seat
            }
            for seat, moves in shortlists.items()
        }
        regrets = {seat: [0.0] * len(moves) for seat, moves in shortlists.items()}
        sums = dict(regrets)
        mixes = {seat: _normalized(regret) for seat, regret in regrets.items()}
        for iteration in range(1, ITERATIONS + 1):
            for seat, against in tables.items():
                pairings = [[_dot(row, mixes[rival]) for row in rows] for rival, rows in against.items()]
                values = [sum(column) for column in zip(*pairings, strict=True)]
                mean = _dot(values, mixes[seat])
                regrets[seat] = [max(0.0, r + v - mean) for r, v in zip(regrets[seat], values, strict=True)]
                mixes[seat] = mix = _normalized(regrets[seat])
                # Later iterations count for more, so the uniform start leaves next to no trace.
                sums[seat] = [old + iteration**2 * new for old, new in zip(sums[seat], mix, strict=True)]
        return {seat: _normalized(weights) for seat, weights in sums.items()}

    def _row(
        self, seat: int, move: MoveT, rival: int, replies: Sequence[MoveT], habits: Mapping[MoveT, float]
    ) -> list[float]:
        def mean(reply: MoveT) -> float:
            total, count = self._tallies[seat, rival, move, reply]
            return total / count

        habitual = sum(chance * mean(habit) for habit, chance in habits.items())
        return [habitual + (1 - sum(habits.values())) * mean(reply) for reply in replies]


def _dot(values: list[float], mix: list[float]) -> float:
    total: float = sum(map(mul, values, mix))
    return total


def _normalized(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights] if total else [1 / len(weights)] * len(weights)
