import { NO_CELL, noise } from "../state/grid";
import { cellsWhere, type Position } from "../state/position";

/** The threads that tie each colony to its spores. They are ornament, and mean nothing to the rules. */
export interface Veins {
  parent: number[];
  /** How many cells hang on each one, itself included. */
  load: number[];
}

function middleOf({ grid }: Position, patch: number[]): number {
  const x = patch.reduce((sum, cell) => sum + grid.hex(cell).x, 0) / patch.length;
  const y = patch.reduce((sum, cell) => sum + grid.hex(cell).y, 0) / patch.length;
  const away = (cell: number) => Math.hypot(grid.hex(cell).x - x, grid.hex(cell).y - y);
  return patch.reduce((best, cell) => (away(cell) < away(best) ? cell : best));
}

export function traceVeins(position: Position): Veins {
  const { grid, owner, born } = position;
  const parent = owner.map(() => NO_CELL);
  const load = owner.map(() => 1);
  const living = cellsWhere(position, (seat) => seat >= 0);
  const age = (cell: number) => -(born[cell] ?? 0);
  const kin = (cell: number) => grid.around(cell).filter((near) => owner[near] === owner[cell]);

  for (const cell of living) {
    const elders = kin(cell).filter((near) => age(near) > age(cell));
    parent[cell] = elders[Math.floor(noise(cell, 1) * elders.length)] ?? NO_CELL;
  }

  // What is left are spores and the rings that they grew on their first turn: patches of one age.
  const loose = new Set(living.filter((cell) => parent[cell] === NO_CELL));
  const flood = (start: number, link: boolean): number[] => {
    const reached = new Set([start]);
    for (const cell of reached) {
      for (const near of kin(cell)) {
        if (!loose.has(near) || reached.has(near)) continue;
        reached.add(near);
        if (link) parent[near] = cell;
      }
    }
    return [...reached];
  };
  for (const start of loose) {
    for (const cell of flood(middleOf(position, flood(start, false)), true)) loose.delete(cell);
  }

  for (const cell of living) {
    for (let above = parent[cell] ?? NO_CELL; above !== NO_CELL; above = parent[above] ?? NO_CELL) {
      load[above] = (load[above] ?? 0) + 1;
    }
  }
  return { parent, load };
}
