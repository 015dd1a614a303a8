import type { Camera, Point } from "../../../canvas/camera";
import type { GestureHandlers } from "../../../canvas/gestures";
import { between, type Grid, NO_CELL } from "../state/grid";

export interface CellHandlers {
  point(cell: number): void;
  choose(cell: number): void;
  sweepFrom(cell: number): ((cell: number) => void) | null;
  cameraMoved(): void;
}

/** Turns gestures on the screen into gestures on cells. `point` gets NO_CELL off the board. */
export function overCells(grid: Grid, camera: Camera, on: CellHandlers): GestureHandlers {
  const cellAt = (point: Point) => grid.at(camera.toWorld(point));
  return {
    cameraMoved: on.cameraMoved,
    hover: (at) => on.point(at ? cellAt(at) : NO_CELL),
    tap(at) {
      const cell = cellAt(at);
      on.point(cell);
      if (cell !== NO_CELL) on.choose(cell);
    },
    startDrag(start) {
      const sweep = on.sweepFrom(cellAt(start));
      if (!sweep) return null;
      let from = start;
      return (to) => {
        // A quick hand crosses several cells between two events.
        const samples = Math.ceil((Math.hypot(to.x - from.x, to.y - from.y) / camera.scale) * 2) || 1;
        for (let sample = 0; sample <= samples; sample++) sweep(cellAt(between(from, to, sample / samples)));
        from = to;
      };
    },
  };
}
