import pytest

from sporefield.games.slime.ai.route import find_path
from sporefield.games.slime.cast import GROUPS
from sporefield.games.slime.maps import MAPS
from sporefield.games.slime.maps.layout import SOLID_TILES
from sporefield.games.slime.match import FORMATION
from sporefield.games.slime.motion import RADIUS, TILE
from sporefield.games.slime.story import Progress

each_map = pytest.mark.parametrize("level", MAPS.values(), ids=MAPS)


def reachable(level, gone):
    things = level.things(Progress(gone=gone))
    walls = {t.id: level.scene.walls + tuple(o.box for o in things if o.solid and o is not t) for t in things}
    return {thing.id for thing in things if find_path(level.start.centre, thing.box.centre, walls[thing.id])}


@each_map
def test_a_map_is_a_walled_rectangle_whose_boxes_are_its_solid_tiles(level):
    tiles = level.scene.tiles
    assert len({len(row) for row in tiles}) == 1
    assert set(tiles[0] + tiles[-1] + "".join(row[0] + row[-1] for row in tiles)) == {"#"}
    for y, row in enumerate(tiles):
        for x, tile in enumerate(row):
            covering = sum(wall.holds((x + 0.5) * TILE, (y + 0.5) * TILE) for wall in level.scene.walls)
            assert covering == (tile in SOLID_TILES)


@each_map
def test_nobody_arrives_in_a_solid_or_an_event(level):
    x, y = level.start.centre
    boxes = level.obstacles(Progress()) + [e.box.grown(RADIUS) for f in level.features for e in f.events]
    assert not any(box.holds(x + across, y + down) for box in boxes for across, down in FORMATION)


@each_map
def test_everything_can_be_reached_once_the_ways_are_open(level):
    barriers = [thing.id for thing in level.things(Progress()) if thing.kind in ("gate", "enemies")]
    assert reachable(level, barriers) == {thing.id for thing in level.things(Progress(gone=barriers))}


def test_the_fights_can_only_be_met_in_order():
    order = list(GROUPS)
    for beaten, group in enumerate(order):
        assert reachable(MAPS["arena"], order[:beaten]) & set(order) == {group}


def test_ids_are_unique_across_maps_and_there_are_five_dewdrops():
    things = [thing for level in MAPS.values() for thing in level.things(Progress())]
    assert len({thing.id for thing in things}) == len(things)
    assert sum(thing.kind == "dewdrop" for thing in things) == 5
