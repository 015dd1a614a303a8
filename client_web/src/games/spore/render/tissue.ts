import type { Point } from "../../../canvas/camera";
import { between, NO_CELL, noise } from "../state/grid";
import { ownerOf, type Position } from "../state/position";
import { BARREN } from "../wire";
import type { Brush } from "./brush";
import { paintBarren } from "./ground";
import type { Growth } from "./membrane";
import type { Veins } from "./veins";

export function paintBody(brush: Brush, cell: number, seat: number, nutrient: number, size = 1, centre?: Point): void {
  const { bodies, pure } = brush.palette.seat(seat);
  brush.begin().cell(brush.grid.hex(cell), 0.87 * size, centre);
  brush.fill(bodies[nutrient - 1] ?? pure);
}

/** The seat's mark; on a cell with nutrient to spare, the figure instead, where there is room to read it. */
export function paintNucleus(brush: Brush, seat: number, nutrient: number, at: Point, size = 1): void {
  const { mark, pure, text } = brush.palette.seat(seat);
  if (nutrient > 1 && brush.close) {
    brush.begin().circle(at, 0.42 * size);
    brush.fill(pure);
    brush.text(String(nutrient), at, 0.68 * size, text);
  } else {
    brush.mark(seat, at, (brush.close ? 0.42 : 0.68) * size, nutrient > 1 ? text : mark);
  }
}

/** The insides of these cells: bodies, the veins between them, and their nuclei. */
export function paintTissue(brush: Brush, position: Position, cells: number[], veins: Veins, growth: Growth): void {
  const { context, grid, palette } = brush;
  const sizeOf = (cell: number) => growth(cell)?.share ?? 1;
  const centreOf = (cell: number) => between(growth(cell)?.bud ?? grid.hex(cell), grid.hex(cell), sizeOf(cell));
  const nucleusOf = (cell: number) => {
    const { x, y } = centreOf(cell);
    const drift = position.nutrient[cell] === 1 ? 0.24 : 0;
    return { x: x + (noise(cell, 2) - 0.5) * drift, y: y + (noise(cell, 3) - 0.5) * drift };
  };
  const living = cells.filter((cell) => ownerOf(position, cell) >= 0);
  // A new vein runs over its parent's nucleus, which then needs painting again.
  const nuclei = new Set(living);

  for (const cell of cells) {
    const owner = ownerOf(position, cell);
    if (owner === BARREN) paintBarren(brush, cell, sizeOf(cell));
    if (owner >= 0) paintBody(brush, cell, owner, position.nutrient[cell] ?? 1, sizeOf(cell), centreOf(cell));
  }
  for (const cell of living) {
    const parent = veins.parent[cell] ?? NO_CELL;
    const width = Math.min(0.022 + 0.026 * Math.sqrt(veins.load[cell] ?? 1), 0.26);
    if (ownerOf(position, parent) < 0 || width * brush.scale < 0.6) continue;
    nuclei.add(parent);
    const [from, to] = [nucleusOf(parent), nucleusOf(cell)];
    const control = (share: number, salt: number): [number, number] => {
      const { x, y } = between(from, to, share);
      const sway = (noise(cell, salt) - 0.5) * 0.5;
      return [x + (to.y - from.y) * sway, y + (from.x - to.x) * sway];
    };
    brush.begin();
    context.moveTo(from.x, from.y);
    context.bezierCurveTo(...control(0.33, 4), ...control(0.67, 5), to.x, to.y);
    brush.stroke(palette.seat(ownerOf(position, cell)).vein, width);
  }
  for (const cell of nuclei) {
    paintNucleus(brush, ownerOf(position, cell), position.nutrient[cell] ?? 1, nucleusOf(cell), sizeOf(cell));
  }
}
