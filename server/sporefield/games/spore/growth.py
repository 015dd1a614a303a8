"""What a turn does to the board: sacrifice, place, spread and decay."""

from collections.abc import Sequence
from operator import countOf

from sporefield.games.spore.board import BARREN, BARREN_BYTE, EMPTY_BYTE, RICH, Board
from sporefield.games.spore.events import Conflict, Placed, SettledBy, Spread
from sporefield.games.spore.grid import Cells, grid_of, where
from sporefield.games.spore.moves import SPORE_NUTRIENT, Choice, surge_for

Claims = list[tuple[int, int]]

_DECAY = bytes([0, 1, *range(1, 255)])


class Growth:
    """One turn's work on a copy of the board. Call its methods in the order in which they stand."""

    def __init__(self, board: Board) -> None:
        self.before = board
        self.grid = grid_of(board.size)
        self.owner = bytearray(board.owner)
        self.nutrient = bytearray(board.nutrient)
        self.born = bytearray(board.born)
        self.rich = dict(board.rich)
        self.fallow: list[int] = []
        self.open: Cells = where(board.owner, EMPTY_BYTE)
        """Empty and not fallow."""
        self.spreaders: list[Cells] = []
        """For each seat, the cells that are ready at some time in this turn."""
        self.surges: dict[int, tuple[Cells, int]] = {}
        """For each seat with surge left: its ready cells that have it, and how much."""
        self.settled: dict[int, SettledBy] = {}

    def sacrifice(self, moves: Sequence[Choice | None]) -> None:
        owner, nutrient, born = self.owner, self.nutrient, self.born
        self.fallow = sorted([cell for move in moves if move for cell in move.sacrifice])
        for cell in self.fallow:
            owner[cell] = EMPTY_BYTE
            nutrient[cell] = born[cell] = 0
        if self.rich:
            self.rich = {cell: level for cell, level in self.rich.items() if nutrient[cell]}

    def place(self, moves: Sequence[Choice | None]) -> list[Placed]:
        bids: dict[int, dict[int, int]] = {}
        for seat, move in enumerate(moves):
            if move and move.place is not None:
                bids.setdefault(move.place, {})[seat] = len(move.sacrifice)
        return [self._place_on(cell, bids[cell]) for cell in sorted(bids)]

    def spread(self) -> list[Spread]:
        self.spreaders = [where(self.owner, seat) for seat in range(len(self.before.counts))]
        ready = self._frontier_by_nutrient()
        steps = []
        while ready and self.open:
            level, was_open = max(ready), self.open
            claims, surged = self._step(level, ready.pop(level))
            if claims:
                steps.append((level, claims, was_open ^ self.open))
            if surged:
                ready[level - 1] = ready.get(level - 1, 0) | surged
        return self._with_conflicts(steps)

    def decayed(self, turn: int, counts: list[int]) -> Board:
        nutrient = self.nutrient.translate(_DECAY)
        rich = {cell: level - 1 for cell, level in self.rich.items() if level > RICH}
        for cell in rich:
            nutrient[cell] = RICH
        owner, born = bytes(self.owner), bytes(self.born)
        return Board(self.before.size, turn, owner, bytes(nutrient), born, rich, self.fallow, counts)

    def _place_on(self, cell: int, bids: dict[int, int]) -> Placed:
        bit = self.grid.bit[cell]
        self.open ^= bit
        seat = max(bids, key=bids.__getitem__)
        best = bids[seat]
        if countOf(bids.values(), best) > 1:
            self.owner[cell] = BARREN_BYTE
            return Placed(cell, list(bids), BARREN, 0, 0)
        level, surge = SPORE_NUTRIENT + best, surge_for(best)
        self._sprout(bit, seat, level, [])
        if surge:
            self.surges[seat] = (bit, surge)
        return Placed(cell, list(bids), seat, level, surge)

    def _sprout(self, cells: Cells, seat: int, level: int, claims: Claims) -> None:
        if level >= RICH:
            self.rich.update(dict.fromkeys(self.grid.listed(cells), level))
            level = RICH
        owner, nutrient, born, turn = self.owner, self.nutrient, self.born, self.before.turn
        area, bit = self.grid.area, self.grid.bit
        # `Grid.listed`, written out: this loop runs for every new cell.
        while cells:
            cell = area - cells.bit_length()
            cells ^= bit[cell]
            owner[cell] = seat
            nutrient[cell] = level
            born[cell] = turn
            claims.append((cell, seat))

    def _frontier_by_nutrient(self) -> dict[int, Cells]:
        """Only a cell beside an open one can claim anything, and those have few different levels."""
        grid = self.grid
        frontier = sum(self.spreaders) & grid.around(self.open)
        ready: dict[int, Cells] = {}
        for cell, level in self.rich.items():
            if bit := grid.bit[cell] & frontier:
                ready[level] = ready.get(level, 0) | bit
                frontier ^= bit
        while frontier:
            level = self.nutrient[grid.area - frontier.bit_length()]
            ready[level] = cells = where(self.nutrient, level) & frontier
            frontier ^= cells
        return ready

    def _step(self, level: int, ready: Cells) -> tuple[Claims, Cells]:
        """The claims of the `ready` cells, and those new cells that a surge makes ready."""
        grid = self.grid
        won: dict[int, Cells] = {}
        claimed = contested = surged = 0
        for seat, cells in enumerate(self.spreaders):
            if (claimants := cells & ready) and (reach := grid.around(claimants) & self.open):
                won[seat] = reach
                contested |= claimed & reach
                claimed |= reach
        self.open ^= claimed

        claims: Claims = []
        if contested:
            for seat in won:
                won[seat] &= ~contested
            for cell in grid.listed(contested):
                winner = self._settle(cell, ready)
                if winner == BARREN:
                    self.owner[cell] = BARREN_BYTE
                    claims.append((cell, BARREN))
                else:
                    won[winner] |= grid.bit[cell]

        for seat, cells in won.items():
            self._sprout(cells, seat, level - 1 or 1, claims)
            if seat in self.surges and self.surges[seat][0] & ready:
                surged |= self._surge_into(cells, seat)
        if len(won) > 1:
            claims.sort()
        return claims, surged

    def _settle(self, cell: int, ready: Cells) -> int:
        """The seat that wins a cell claimed by several in one step, or `BARREN`."""
        grid, born = self.grid, self.born
        beside = grid.neighbours[cell] & ready
        ranks = []
        for seat, cells in enumerate(self.spreaders):
            if claimants := cells & beside:
                oldest = min(map(born.__getitem__, grid.listed(claimants)))
                ranks.append((oldest, -claimants.bit_count(), seat))
        ranks.sort()
        first, second = ranks[0], ranks[1]
        if first[0] < second[0]:
            self.settled[cell] = "age"
        elif first[1] < second[1]:
            self.settled[cell] = "support"
        else:
            self.settled[cell] = "dead_heat"
            return BARREN
        return first[2]

    def _surge_into(self, won: Cells, seat: int) -> Cells:
        front, left = self.surges.pop(seat)
        front = self.grid.around(front) & won
        self.spreaders[seat] |= front
        if left > 1:
            self.surges[seat] = (front, left - 1)
        return front

    def _with_conflicts(self, steps: list[tuple[int, Claims, Cells]]) -> list[Spread]:
        """Only after the last step is it known who else would have claimed a cell."""
        grid = self.grid
        wishes = [grid.around(cells) for cells in self.spreaders]
        wanted = disputed = 0
        for wish in wishes:
            disputed |= wanted & wish
            wanted |= wish
        events = []
        for level, claims, claimed in steps:
            conflicts = []
            for cell in grid.listed(claimed & disputed):
                bit = grid.bit[cell]
                seats = (
                    [0, 1] if len(wishes) == 2 else [seat for seat, wish in enumerate(wishes) if wish & bit]
                )
                conflicts.append(Conflict(cell, seats, self.settled.get(cell, "nutrient")))
            events.append(Spread(level, claims, conflicts))
        return events
