"""The searching level. docs/ai.md describes the method."""

from contextlib import suppress
from itertools import count, product

from msgspec import Struct

from sporefield.engine import Budget, View
from sporefield.games.spore.ai.candidates import Candidates
from sporefield.games.spore.ai.matrix import Payoffs
from sporefield.games.spore.ai.playouts import BudgetSpent, Plans, Playouts, payoff
from sporefield.games.spore.ai.position import Plan, Position
from sporefield.games.spore.moves import Choice, Move
from sporefield.games.spore.sight import must_move, planning_seat

THINKING_SECONDS = 0.85
"""The search looks at the time before each playout; the rest of its second is margin."""

POOLS = (8, 24, 48)
"""The candidates a seat in each pass. The first is small so that even the largest board completes one."""
NEWCOMERS = 3
HOLDOVERS = 4
SWEEPS = (1, 3, 5)
DOUBT = 0.25
"""How often a rival is expected to make a move from outside its mix."""


class NoArguments(Struct):
    pass


class Search:
    """Each pass adds every seat's best replies to the present mixes, and solves the matrix again."""

    def __init__(self, position: Position, seed: int, budget: Budget) -> None:
        self._position = position
        self._playouts = playouts = Playouts(position, seed, budget)
        self._random, self._policy = playouts.random, playouts.policy
        playing = position.field.playing
        self._candidates = {seat: Candidates(position, seat, self._policy, self._random) for seat in playing}
        self._payoffs: Payoffs[Plan] = Payoffs()
        self._mixes: dict[int, dict[Plan, float]] = {seat: {} for seat in playing}

    def choose(self, seat: int) -> Plan:
        with suppress(BudgetSpent):
            for number in count():
                self._improve(min(number, len(POOLS) - 1))
        return self._sample(seat) if self._mixes[seat] else self._policy.plan(self._position, seat, 24)

    def _improve(self, stage: int) -> None:
        shortlists = {}
        for seat, mix in self._mixes.items():
            proven = sorted(mix, key=mix.__getitem__, reverse=True)[:HOLDOVERS]
            pool = self._candidates[seat].draw(POOLS[stage] + len(proven), proven)[len(proven) :]
            shortlists[seat] = proven + self._playouts.knockout(seat, pool, self._expected, NEWCOMERS)
        for _ in range(SWEEPS[stage]):
            self._sweep(shortlists)
        for seat, weights in self._payoffs.solve(shortlists).items():
            self._mixes[seat] = dict(zip(shortlists[seat], weights, strict=True))

    def _sweep(self, shortlists: dict[int, list[Plan]]) -> None:
        """Plays every pair of two seats' moves at least once, in about the playouts that two seats need."""
        longest = max(map(len, shortlists.values()))
        side = longest if len(shortlists) == 2 else next(prime for prime in (3, 5, 7) if prime >= longest)
        for row, column in product(range(side), repeat=2):
            # Modulo a prime, any two of these run through all pairs as row and column do.
            picks = (row, column, (row + column) % side, (row + 2 * column) % side)
            moves = {
                seat: plans[pick % len(plans)]
                for (seat, plans), pick in zip(shortlists.items(), picks, strict=False)
            }
            end = self._playouts.end_after([moves.get(seat) for seat in range(len(self._position.colonies))])
            self._payoffs.record(moves, {seat: payoff(end, seat) for seat in moves})

    def _expected(self) -> Plans:
        plans: Plans = [None] * len(self._position.colonies)
        for seat, mix in self._mixes.items():
            known = mix and self._random.random() >= DOUBT
            plans[seat] = self._sample(seat) if known else self._policy.plan(self._position, seat)
        return plans

    def _sample(self, seat: int) -> Plan:
        mix = self._mixes[seat]
        return self._random.choices(list(mix), list(mix.values()))[0]


def master(view: View, seed: int, budget: Budget) -> Move | None:
    if not must_move(view):
        return None
    best = hint(view, None, seed, budget)
    return Move(best.place, best.sacrifice)


def hint(view: View, args: NoArguments | None, seed: int, budget: Budget) -> Choice:
    seat, position = planning_seat(view), Position.seen_in(view)
    return position.choice(Search(position, seed, budget).choose(seat))
