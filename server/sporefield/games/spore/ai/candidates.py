"""The moves that a search considers: a wider and bolder choice than playouts make."""

from collections.abc import Sequence
from random import Random

from sporefield.games.spore.ai.policy import Policy, scattered
from sporefield.games.spore.ai.position import SURGE, Plan, Position
from sporefield.games.spore.grid import Cells
from sporefield.games.spore.moves import surge_cost

VARIATIONS = 0.4
"""The share of new candidates that are small changes to proven ones."""


class Candidates:
    def __init__(self, position: Position, seat: int, policy: Policy, random: Random) -> None:
        self._position, self._seat, self._policy, self._random = position, seat, policy, random
        self._grid = grid = position.field.grid
        self._own = position.colonies[seat]
        self._by_rivals = grid.around(sum(position.colonies) ^ self._own)
        self._growth = grid.around(self._own) & position.empty & ~position.fallow

    def draw(self, count: int, proven: Sequence[Plan]) -> list[Plan]:
        """`count` moves that are not among `proven`, unless the position has too few."""
        plans = dict.fromkeys(proven)
        for _ in range(2 * count):
            if len(plans) >= count + len(proven):
                break
            vary = proven and self._random.random() < VARIATIONS
            plans[self._varied(self._random.choice(proven)) if vary else self._fresh()] = None
        return list(plans)[len(proven) :]

    def _fresh(self) -> Plan:
        random = self._random
        glances = random.choice((2, 6, 12, 24))
        if random.random() < 0.3:
            return self._policy.plan(self._position, self._seat, glances)
        most = SURGE[self._own.bit_count()]
        rings = random.randint(0, most) if random.random() < 0.5 else max(0, most - random.randrange(2))
        empty, by_me = self._position.empty, self._grid.around(self._own)
        among = random.choice((empty, empty & ~(by_me | self._by_rivals) or empty))
        place = self._policy.best_place(empty, by_me, self._by_rivals, among, rings, glances)
        return place, self._sacrifice(place, surge_cost(rings) + random.choice((0, 0, 1, 2, 3, 5, 8)))

    def _varied(self, plan: Plan) -> Plan:
        random, (place, sacrifice) = self._random, plan
        beside = self._grid.listed(self._grid.neighbours[place] & self._position.empty)
        if beside and random.random() < 0.6:
            return random.choice(beside), sacrifice
        size = sacrifice.bit_count()
        bare, bigger = surge_cost(SURGE[size]), surge_cost(SURGE[size] + 1)
        return place, self._sacrifice(place, random.choice((size, size + 1, size + 3, bare, bigger)))

    def _sacrifice(self, place: int, size: int) -> Cells:
        """The `size` cells that are missed least, given what the spore at `place` will cover."""
        grid, own = self._grid, self._own
        third = self._random.randrange(3)
        sheltered = own & ~grid.around(self._growth)
        safe = sheltered & ~self._by_rivals
        if size <= safe.bit_count():
            return scattered(grid, safe, size, third)

        covered = grid.flood(grid.bit[place], self._position.empty, SURGE[size] + 1)
        needed, growing = self._growth & ~covered, own ^ sheltered
        edge = grid.listed(growing)
        self._random.shuffle(edge)
        for cell in edge:
            if not needed & ~grid.around(growing ^ grid.bit[cell]):
                growing ^= grid.bit[cell]
        idle = own ^ growing

        taken = 0
        for tier in (safe, idle & ~self._by_rivals, idle, own):
            taken |= scattered(grid, tier & ~taken, size - taken.bit_count(), third)
        return taken
