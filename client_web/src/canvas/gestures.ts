import type { Camera, Point } from "./camera";
import { preventFling } from "./fling";

/** Points are CSS pixels from the element's top left corner. */
export interface GestureHandlers {
  tap(at: Point): void;
  /** A mouse or pen is over the element, or has left it. */
  hover(at: Point | null): void;
  /** Returns what follows a drag that starts here; without one, the drag pans. */
  startDrag(at: Point): ((to: Point) => void) | null;
  cameraMoved(): void;
}

/** How far a press may wander and still be a tap. */
const SLOP = { mouse: 4, finger: 9 };
const ZOOM_PER_WHEEL_PIXEL = 0.002;
/** A trackpad reports a pinch as small wheel steps with Ctrl held. */
const ZOOM_PER_PINCH_PIXEL = 0.01;

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * Reads taps, drags, the wheel, and two-finger pinch and pan, until `signal` aborts.
 * The element needs `touch-action: none`.
 */
export function watchGestures(element: HTMLElement, camera: Camera, on: GestureHandlers, signal: AbortSignal): void {
  const pressed = new Map<number, Point>();
  /** Where a press began, for as long as it may still be a tap. */
  let origin: Point | null = null;
  let follow: ((to: Point) => void) | null = null;

  const locate = (event: MouseEvent): Point => {
    const box = element.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  };

  const down = (event: PointerEvent) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, locate(event));
    origin = pressed.size === 1 ? locate(event) : null;
    follow = null;
  };

  const pinch = (from: Point, to: Point, still: Point) => {
    camera.pan({ x: (to.x - from.x) / 2, y: (to.y - from.y) / 2 });
    const between = { x: (to.x + still.x) / 2, y: (to.y + still.y) / 2 };
    camera.zoomBy(Math.max(1, distance(to, still)) / Math.max(1, distance(from, still)), between);
  };

  const move = (event: PointerEvent) => {
    const to = locate(event);
    const from = pressed.get(event.pointerId);
    if (event.pointerType !== "touch") on.hover(to);
    if (!from) return;
    pressed.set(event.pointerId, to);
    if (origin) {
      if (distance(origin, to) < (event.pointerType === "touch" ? SLOP.finger : SLOP.mouse)) return;
      follow = on.startDrag(origin);
      origin = null;
    }
    if (follow) return follow(to);
    const still = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (still) pinch(from, to, still);
    else camera.pan({ x: to.x - from.x, y: to.y - from.y });
    on.cameraMoved();
  };

  const up = (event: PointerEvent) => {
    if (!pressed.delete(event.pointerId)) return;
    if (origin && event.type === "pointerup") on.tap(origin);
    origin = follow = null;
  };

  const wheel = (event: WheelEvent) => {
    // A world that shows whole leaves the plain wheel to the page.
    if (!event.ctrlKey && camera.zoom === 1) return;
    event.preventDefault();
    const rate = event.ctrlKey ? ZOOM_PER_PINCH_PIXEL : ZOOM_PER_WHEEL_PIXEL;
    const pixels = Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), event.ctrlKey ? 30 : 120);
    camera.zoomBy(Math.exp(-pixels * rate), locate(event));
    on.cameraMoved();
  };

  element.addEventListener("pointerdown", down, { signal });
  element.addEventListener("pointermove", move, { signal });
  element.addEventListener("pointerup", up, { signal });
  element.addEventListener("pointercancel", up, { signal });
  element.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && on.hover(null), { signal });
  element.addEventListener("touchmove", preventFling, { signal, passive: false });
  element.addEventListener("wheel", wheel, { signal, passive: false });
}
