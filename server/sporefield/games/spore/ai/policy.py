"""How every seat moves in a playout: quickly, fairly well, and a little differently each time.

The weights come from hill climbing in self-play on 12 by 12.
"""

from itertools import cycle, islice
from random import Random

from sporefield.games.spore.ai.position import SURGE, Plan, Position
from sporefield.games.spore.grid import Cells, Grid
from sporefield.games.spore.moves import surge_cost

GLANCES = 6
"""The cells that a playout compares for one placement."""
NEXT_TURN_WORTH = 0.2
"""What a cell that a spore reaches only next turn is worth, against one that it takes now."""
ROOM_FOR_SURGE = 0.8
"""The free cells that there must be for each cell that a surge costs."""
ROOM_TO_REGROW = 25
"""With no more free cells than this, the round is likely to end before a sacrifice grows back."""
EDGE_SPARED = 0.5
"""How much of its growing edge a colony gives up for a larger surge. The rest still covers most of it."""
CRAMPED = 5
"""With fewer free cells than this, those that a rival is about to take are worth a spore too."""
BOLD = 0.6
"""How often a seat plants right in front of a rival's growth, and gives up edge cells to do so."""


class Policy:
    def __init__(self, grid: Grid, random: Random) -> None:
        self._grid = grid
        self._random = random.random
        # Drawing from a shuffled ring costs a tenth of a call to the generator.
        self._cells = cycle([cell for _ in range(7) for cell in random.sample(range(grid.area), grid.area)])

    def play_out(self, position: Position) -> Position:
        seats, playing = range(len(position.colonies)), position.field.playing
        while not position.over:
            position = position.after(
                [self.plan(position, seat) if seat in playing else None for seat in seats]
            )
        return position

    def plan(self, position: Position, seat: int, glances: int = GLANCES) -> Plan:
        grid, own = self._grid, position.colonies[seat]
        by_me, by_rivals = grid.around(own), grid.around(sum(position.colonies) ^ own)
        free = position.empty & ~(by_me | by_rivals)
        room = free.bit_count()

        edge = own & (grid.around(position.empty & ~position.fallow) | by_rivals)
        inner = own ^ edge
        spare = inner.bit_count()
        bold = self._random() < BOLD
        rings = SURGE[spare + int(EDGE_SPARED * edge.bit_count()) if bold else spare]
        while rings and room < 2 + ROOM_FOR_SURGE * surge_cost(rings):
            rings -= 1
        size = surge_cost(rings)
        if size >= spare:
            sacrifice = inner | scattered(grid, edge, size - spare, position.turn)
        else:
            # A few cells on top of the surge outbid a rival who pays for the surge alone.
            size += 2 + int(4 * self._random()) if room > ROOM_TO_REGROW else 0
            sacrifice = scattered(grid, inner, size, position.turn)

        if room < CRAMPED:
            among = position.empty & by_rivals | free
        elif bold:
            among = free & grid.around(by_rivals & position.empty) or free
        else:
            among = free
        return self.best_place(
            position.empty, by_me, by_rivals, among or position.empty, rings, glances
        ), sacrifice

    def best_place(
        self, empty: Cells, by_me: Cells, by_rivals: Cells, among: Cells, rings: int, glances: int
    ) -> int:
        """Of a few cells from `among`, the one whose spore gains most and takes most from rivals."""
        grid = self._grid
        gained, stolen = empty & ~by_me, empty & by_rivals
        later = gained & ~(by_rivals | grid.around(by_me & empty))
        reaches, reaches_next = grid.discs(rings + 1), grid.discs(rings + 2)
        best, place = -1.0, 0
        for cell in self._some(among, glances):
            reach = reaches[cell]
            now = (reach & gained).bit_count() + (reach & stolen).bit_count()
            worth = now + NEXT_TURN_WORTH * (reaches_next[cell] & later).bit_count()
            if worth > best:
                best, place = worth, cell
        return place

    def _some(self, cells: Cells, count: int) -> list[int]:
        if (size := cells.bit_count()) <= 2 * count:
            listed = self._grid.listed(cells)
            return listed if size <= count else listed[int(2 * self._random()) :: 2]
        bit = self._grid.bit
        return list(islice((cell for cell in self._cells if bit[cell] & cells), count))


def scattered(grid: Grid, cells: Cells, count: int, first_third: int) -> Cells:
    """At most `count` of `cells`, side by side as seldom as may be: a rival can plant in a wide gap."""
    taken = 0
    if not count:
        return taken
    for third in range(first_third, first_third + 3):
        part = cells & grid.thirds[third % 3]
        count -= part.bit_count()
        for _ in range(-count):
            part &= part - 1
        taken |= part
        if count <= 0:
            break
    return taken
