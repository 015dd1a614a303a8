"""The levels that do not look ahead: `easy` and `classic`."""

from random import Random

from sporefield.engine import Budget, View
from sporefield.games.spore.board import EMPTY_BYTE, Board
from sporefield.games.spore.grid import Cells, Grid, grid_of, where
from sporefield.games.spore.moves import Move
from sporefield.games.spore.sight import must_move, playing_seats

# What a cell is worth to `classic`, by its distance in steps; the last entry holds for all further ones.
FROM_OWN = (0.0, -6.0, -3.0, -0.5, 0.5, 1.0)
FROM_RIVAL = (0.0, -1.0, 1.0, 2.0, 1.5, 1.0, 0.5, 0.0)
FROM_EDGE = (0.0, 1.0, 2.0, 2.5, 3.0)
PER_EMPTY_NEIGHBOUR = 1.0
WHIM = 1.0
"""The most that chance adds to a score, so that no two matches go alike."""


def easy(view: View, seed: int, budget: Budget) -> Move | None:
    """Starts by the edge, then plants beside its own colony, where it would have grown anyway."""
    if not must_move(view):
        return None
    board = Board.seen_in(view)
    grid, empty = grid_of(board.size), where(board.owner, EMPTY_BYTE)
    timid = empty & grid.around(where(board.owner, view["seat"])) or empty & grid.rim or empty
    return Move(Random(seed).choice(grid.listed(timid)))


def classic(view: View, seed: int, budget: Budget) -> Move | None:
    if not must_move(view):
        return None
    board, seat, random = Board.seen_in(view), view["seat"], Random(seed)
    grid, empty = grid_of(board.size), where(board.owner, EMPTY_BYTE)
    rivals = [rival for rival in playing_seats(view) if rival != seat]
    own, theirs = where(board.owner, seat), sum(where(board.owner, rival) for rival in rivals)

    scores = {
        cell: PER_EMPTY_NEIGHBOUR * (grid.neighbours[cell] & empty).bit_count() + WHIM * random.random()
        for cell in grid.listed(empty)
    }
    for origin, worth in ((own, FROM_OWN), (theirs, FROM_RIVAL), (grid.rim, FROM_EDGE)):
        _add_by_distance(scores, grid, empty, origin, worth)
    place = max(scores, key=scores.__getitem__)

    deficit = max(board.counts[rival] for rival in rivals) - board.counts[seat]
    return Move(place, tuple(sorted(board.sheltered(seat)[: max(0, deficit + 1) // 2])))


def _add_by_distance(
    scores: dict[int, float], grid: Grid, empty: Cells, origin: Cells, worth: tuple[float, ...]
) -> None:
    """Only differences count, so the cells beyond the table's end are left as they are."""
    reached = ring = origin
    for value in worth[:-1]:
        for cell in grid.listed(ring & empty):
            scores[cell] += value - worth[-1]
        ring = grid.around(ring) & empty & ~reached
        reached |= ring
