"""The maps, in the order of the story."""

from sporefield.games.slime.maps.arena import ARENA
from sporefield.games.slime.maps.corridor import CORRIDOR
from sporefield.games.slime.maps.dungeon import DUNGEON

MAPS = {"dungeon": DUNGEON, "corridor": CORRIDOR, "arena": ARENA}
FIRST_MAP = "dungeon"
