"""The yardstick for `master`: plain UCB1 with greedy playouts. The two share only the fast board."""

from math import log, sqrt
from random import Random

from sporefield.games.spore.ai.playouts import win_shares
from sporefield.games.spore.ai.position import Position
from sporefield.games.spore.moves import Move, surge_cost, surge_for

PLAYOUTS = 600
ARMS = 30
GLANCES = 8
EXPLORATION = 0.7


def greedy(position, seat, random, size=None):
    """Of a few random cells, the one that gains most this turn, with the largest surge that has room."""
    grid, empty, own = position.field.grid, position.empty, position.colonies[seat]
    sheltered = grid.listed(own & ~grid.around(empty))
    gain = empty & ~grid.around(own) or empty
    if size is None:
        size = surge_cost(surge_for(min(len(sheltered), gain.bit_count() // 2)))
    size = min(size, len(sheltered))
    reach = grid.discs(1 + surge_for(size))
    glanced = random.choices(grid.listed(gain), k=GLANCES)
    place = max(glanced, key=lambda cell: (reach[cell] & gain).bit_count())
    return place, grid.set_of(random.sample(sheltered, size))


def ucb_plan(position, seat, random, playouts=PLAYOUTS):
    arms = [greedy(position, seat, random, random.choice([None, 0, 1, 2, 6, 7, 18])) for _ in range(ARMS)]
    arms = list(dict.fromkeys(arms))
    wins, visits = [0.0] * len(arms), [0] * len(arms)
    seats = range(len(position.colonies))
    for done in range(playouts):
        bonus = EXPLORATION * sqrt(log(done + 1))
        arm = (
            done
            if done < len(arms)
            else max(range(len(arms)), key=lambda a: wins[a] / visits[a] + bonus / sqrt(visits[a]))
        )
        line = position.after([arms[arm] if s == seat else greedy(position, s, random) for s in seats])
        while not line.over:
            line = line.after([greedy(line, s, random) for s in seats])
        wins[arm] += win_shares(line)[seat]
        visits[arm] += 1
    return arms[max(range(len(arms)), key=lambda arm: (visits[arm], wins[arm]))]


def ucb(view, seed, budget):
    position = Position.seen_in(view)
    place, sacrifice = ucb_plan(position, view["seat"], Random(seed), budget.steps)
    return Move(place, tuple(position.field.grid.listed(sacrifice)))
