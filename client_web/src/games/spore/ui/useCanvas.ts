import { useLayoutEffect, useRef } from "preact/hooks";
import { type Frame, Surface } from "../../../canvas/surface";
import { watchTheme } from "../../../canvas/theme";
import { type Palette, readPalette } from "../render/palette";

/** A canvas that is painted after each change of `inputs`, size or theme. `paint` returns true to go on. */
export function useCanvas(paint: (frame: Frame, palette: Palette) => boolean, inputs: unknown[]) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const surface = useRef<Surface | null>(null);
  const latest = useRef(paint);
  latest.current = paint;

  useLayoutEffect(() => {
    const element = canvas.current;
    if (!element) return;
    const mounted = new AbortController();
    let palette: Palette | null = null;
    const own = new Surface(element, (frame) => {
      palette ??= readPalette(element);
      return latest.current(frame, palette);
    });
    surface.current = own;
    watchTheme(() => {
      palette = null;
      own.redraw();
    }, mounted.signal);
    return () => {
      mounted.abort();
      own.destroy();
    };
  }, []);

  const redraw = () => surface.current?.redraw();
  useLayoutEffect(redraw, inputs);
  return { canvas, redraw };
}
