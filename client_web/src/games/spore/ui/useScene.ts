import { useMemo, useRef } from "preact/hooks";
import { Camera } from "../../../canvas/camera";
import { Painter } from "../render/painter";
import type { Cursor, Scene } from "../render/scene";
import { useCanvas } from "./useCanvas";

/** Zooming stops when a cell is a comfortable target for a thumb. */
const MAX_SCALE = 30;

/** A canvas that shows a scene, and is painted only when the scene or the cursor changes. */
export function useScene(scene: Scene, cursor: Cursor | null = null) {
  const { position, playback, ...marks } = scene;
  const { grid } = position;
  const camera = useMemo(() => new Camera(grid.world, MAX_SCALE), [grid]);
  const painter = useRef<Painter | null>(null);
  const { canvas, redraw } = useCanvas(
    (frame, palette) => {
      if (painter.current?.grid !== grid || painter.current.palette !== palette) {
        painter.current = new Painter(grid, camera, palette);
      }
      return painter.current.paint(frame, scene, cursor);
    },
    // The small parts are rebuilt by every render, so they are compared by value.
    [position, playback, JSON.stringify([marks, cursor])],
  );
  return { canvas, camera, redraw };
}
