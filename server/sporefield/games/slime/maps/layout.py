"""A map is data: solid boxes, things to see, and events."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import msgspec

from sporefield.games.slime.motion import RADIUS, TILE, Box
from sporefield.games.slime.story import Progress, Speech, Story

SOLID_TILES = "#TBIO"
"""Wall, wall with a torch, wall with a banner, pillar, barrel."""
OPEN_TILES = ".,~*x=%"
"""Floor, moss, puddle, glowing mushrooms, bones, carpet, and a crack that a slime fits through."""

Callback = Callable[[Story], None]


class Scene(msgspec.Struct, frozen=True):
    """The part of a map that never changes."""

    title: str
    tiles: tuple[str, ...]
    walls: tuple[Box, ...]


class Thing(msgspec.Struct, frozen=True):
    id: str
    kind: str
    box: Box
    solid: bool = False


class Quest(msgspec.Struct, frozen=True):
    thing: str
    text: str


@dataclass(frozen=True)
class MapEvent:
    """`callback` runs when a character comes to be in `box` with `test` true. It ends once `id` is gone."""

    id: str
    box: Box
    callback: Callback
    test: Callable[[Progress], bool] = lambda progress: True


@dataclass(frozen=True)
class Feature:
    """Something placed on a map, with what it does."""

    thing: Thing
    events: tuple[MapEvent, ...] = ()
    on_victory: Callback | None = None


class Plan:
    """A map as drawn, one character a tile. Any character that is no tile marks a place on the floor."""

    def __init__(self, title: str, drawing: str) -> None:
        self._rows = drawing.split()
        below = [*self._rows[1:], self._rows[-1]]
        tiles = ("".join(map(_tile, row, under)) for row, under in zip(self._rows, below, strict=True))
        self.scene = Scene(title, tuple(tiles), _walls(self._rows))

    def __getitem__(self, mark: str) -> Box:
        cells = [(x, y) for y, row in enumerate(self._rows) for x, c in enumerate(row) if c == mark]
        (left, top), (right, bottom) = cells[0], cells[-1]
        return Box(left * TILE, top * TILE, (right + 1) * TILE, (bottom + 1) * TILE)


@dataclass(frozen=True)
class Map:
    scene: Scene
    start: Box
    arrival: Sequence[Speech]
    features: Sequence[Feature]
    quests: Sequence[Quest]
    """In order: the current one is the first whose thing is not gone."""
    _wall_obstacles: list[Box] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        self._wall_obstacles.extend(wall.grown(RADIUS) for wall in self.scene.walls)

    @property
    def victories(self) -> Mapping[str, Callback]:
        return {feature.thing.id: feature.on_victory for feature in self.features if feature.on_victory}

    def things(self, progress: Progress) -> list[Thing]:
        return [feature.thing for feature in self.features if feature.thing.id not in progress.gone]

    def obstacles(self, progress: Progress) -> list[Box]:
        return self._wall_obstacles + [t.box.grown(RADIUS) for t in self.things(progress) if t.solid]

    def armed_events(self, progress: Progress) -> list[MapEvent]:
        events = (event for feature in self.features for event in feature.events)
        return [event for event in events if event.id not in progress.gone and event.test(progress)]

    def quest(self, progress: Progress) -> Quest | None:
        return next((quest for quest in self.quests if quest.thing not in progress.gone), None)


def _tile(drawn: str, below: str) -> str:
    if drawn in SOLID_TILES + OPEN_TILES:
        return drawn
    return "=" if below == "=" else "."


def _walls(rows: Sequence[str]) -> tuple[Box, ...]:
    """Runs of solid tiles, each merged with an equal run above it."""
    boxes: dict[tuple[int, int, int], Box] = {}
    for y, row in enumerate(rows):
        right = 0
        for solid, run in groupby(row, SOLID_TILES.__contains__):
            left, right = right, right + len(list(run))
            if solid:
                above = boxes.pop((left, right, y - 1), None)
                top = above.top if above else y * TILE
                boxes[left, right, y] = Box(left * TILE, top, right * TILE, (y + 1) * TILE)
    return tuple(boxes.values())
