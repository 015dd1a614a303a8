import { type Hex, noise } from "../state/grid";
import type { Brush } from "./brush";

/** The dish, with a shallow well for each of these cells. */
export function paintDish(brush: Brush, cells: number[]): void {
  const { context, grid, palette } = brush;
  const edge = brush.atLeast(0.06, 1.5);
  brush.begin();
  context.roundRect(edge, edge, grid.world.width - 2 * edge, grid.world.height - 2 * edge, grid.inset.y * 0.95);
  brush.fill(palette.dish);
  brush.stroke(palette.dishEdge, edge);
  for (const cell of cells) paintWell(brush, grid.hex(cell));
}

export function paintWell(brush: Brush, hex: Hex): void {
  brush.begin().cell(hex, 0.91, hex, 0.22).fill(brush.palette.well);
}

/** A cracked cinder. */
export function paintBarren(brush: Brush, cell: number, size: number): void {
  const hex = brush.grid.hex(cell);
  brush.begin().cell(hex, 0.8 * size);
  brush.fill(brush.palette.ash);
  brush.begin();
  for (let crack = 0; crack < 4; crack++) {
    const angle = (crack + noise(cell, crack) * 0.7) * (Math.PI / 2);
    const at = (reach: number, turn: number) => [Math.cos(angle + turn) * reach, Math.sin(angle + turn) * reach];
    brush.line(hex, size, [0, 0, ...at(0.25, 0.45), ...at(0.45, -0.1), ...at(0.66, 0.12)]);
  }
  brush.stroke(brush.palette.crack, brush.atLeast(0.05, 0.7));
}

/** Bare soil: furrowed while it rests, or crumbled to dust once it is spent. */
export function paintFallow(brush: Brush, cell: number, spent: boolean): void {
  const { palette } = brush;
  const hex = brush.grid.hex(cell);
  brush.begin().cell(hex, 0.84).fill(palette.soil);
  if (spent) {
    brush.begin();
    for (let speck = 0; speck < 7; speck++) {
      const angle = speck * 2.4 + cell;
      const reach = 0.2 * Math.sqrt(speck + 0.3);
      brush.circle({ x: hex.x + Math.cos(angle) * reach, y: hex.y + Math.sin(angle) * reach }, 0.075);
    }
    brush.fill(palette.furrow);
    return;
  }
  brush.begin().line(hex, 1, [-0.4, 0.4, 0.4, -0.4]);
  brush.line(hex, 1, [-0.52, 0.03, 0.03, -0.52]).line(hex, 1, [-0.03, 0.52, 0.52, -0.03]);
  brush.stroke(palette.furrow, brush.atLeast(0.06, 0.8), 0.8);
}
