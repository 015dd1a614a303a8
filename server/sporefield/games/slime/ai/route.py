"""Finding the way round walls, as timed steers in the eight directions."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import dist
from typing import NamedTuple

from sporefield.games.slime.motion import DIAGONAL_SPEED, RADIUS, SPEED, TILE, Box, Leg

Point = tuple[float, float]
Cell = tuple[int, int]

LOOK_AHEAD = 16
"""Tiles of the path that one steer may cut across."""
CLOSE_ENOUGH = 2


class Stride(NamedTuple):
    dx: int
    dy: int
    duration: int

    def leg(self, start: Point) -> Leg:
        speed = DIAGONAL_SPEED if self.dx and self.dy else SPEED
        return Leg(*start, self.dx * speed, self.dy * speed, 0, self.duration)


def find_path(start: Point, goal: Point, solids: tuple[Box, ...]) -> list[Point] | None:
    """The middle of each tile on a shortest way, then the goal itself; None if solids shut it off."""
    steps = _steps_to(_cell(goal), solids)
    cell = _cell(start)
    if cell not in steps:
        return None
    path = [_middle(cell)]
    while steps[cell]:
        closer = (near for near in _neighbours(cell) if steps.get(near) == steps[cell] - 1)
        cell = min(closer, key=lambda near: dist(_middle(near), goal))
        path.append(_middle(cell))
    return [*path, goal]


def first_stride(start: Point, path: Sequence[Point], solids: Sequence[Box]) -> Stride | None:
    """The first of at most two strides that reach as far along the path as is in plain sight."""
    path = path[:LOOK_AHEAD]
    xs, ys = zip(start, *path, strict=True)
    around = Box(min(xs), min(ys), max(xs), max(ys)).grown(TILE)
    obstacles = [solid.grown(RADIUS) for solid in solids if _overlap(solid, around)]
    for point in reversed(path):
        strides = _strides(start, point)
        for order in (strides, strides[::-1]):
            if _is_clear(start, order, obstacles):
                return order[0] if order else None
    return None


def _strides(start: Point, end: Point) -> list[Stride]:
    """A diagonal and a straight stride that add up to the way from start to end."""
    across, down = end[0] - start[0], end[1] - start[1]
    dx, dy = (1 if across > 0 else -1), (1 if down > 0 else -1)
    both, rest = min(abs(across), abs(down)), abs(across) - abs(down)
    strides = []
    if both >= CLOSE_ENOUGH:
        strides.append(Stride(dx, dy, round(both / DIAGONAL_SPEED)))
    if abs(rest) >= CLOSE_ENOUGH:
        strides.append(Stride(dx * (rest > 0), dy * (rest < 0), round(abs(rest) / SPEED)))
    return strides


def _is_clear(start: Point, strides: Sequence[Stride], obstacles: Sequence[Box]) -> bool:
    for stride in strides:
        leg = stride.leg(start)
        if any(leg.contact(box) <= leg.end for box in obstacles):
            return False
        start = leg.position(leg.end)
    return True


@lru_cache(maxsize=32)
def _steps_to(goal: Cell, solids: tuple[Box, ...]) -> dict[Cell, int]:
    """Every solid covers whole tiles and every map is walled in, so a search over tiles is exact and ends."""
    blocked = _blocked(solids)
    steps, queue = {goal: 0}, deque([goal])
    while queue:
        cell = queue.popleft()
        for near in _neighbours(cell):
            if near not in steps and near not in blocked:
                steps[near] = steps[cell] + 1
                queue.append(near)
    return steps


@lru_cache(maxsize=16)
def _blocked(solids: tuple[Box, ...]) -> frozenset[Cell]:
    return frozenset(
        (x, y)
        for box in solids
        for x in range(int(box.left) // TILE, int(box.right) // TILE)
        for y in range(int(box.top) // TILE, int(box.bottom) // TILE)
    )


def _neighbours(cell: Cell) -> Iterator[Cell]:
    x, y = cell
    return iter(((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)))


def _cell(point: Point) -> Cell:
    return int(point[0] // TILE), int(point[1] // TILE)


def _middle(cell: Cell) -> Point:
    return (cell[0] + 0.5) * TILE, (cell[1] + 0.5) * TILE


def _overlap(one: Box, other: Box) -> bool:
    return (
        one.left < other.right
        and other.left < one.right
        and one.top < other.bottom
        and other.top < one.bottom
    )
