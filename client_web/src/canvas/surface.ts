export interface Frame {
  /** Cleared, and scaled so that one unit is one CSS pixel. */
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
  /** Device pixels to a CSS pixel. */
  density: number;
  /** On the clock of `performance.now()`. */
  time: number;
}

/** Beyond this the eye gains nothing, and the pixels to fill grow with the square. */
const MAX_DENSITY = 3;

export function prefersReducedMotion(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * A canvas that stays sharp at the size that CSS gives it, paints at most once a frame, and paints nothing
 * until asked. `paint` returns true to be called again on the next frame.
 */
export class Surface {
  private request = 0;
  private readonly listening = new AbortController();
  private readonly sizes = new ResizeObserver(() => this.redraw());

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly paint: (frame: Frame) => boolean,
  ) {
    this.sizes.observe(canvas);
    this.watchDensity();
    // A phone may drop the pixels of a tab in the background.
    canvas.addEventListener("contextrestored", () => this.redraw(), { signal: this.listening.signal });
  }

  redraw(): void {
    if (this.request || this.listening.signal.aborted) return;
    this.request = requestAnimationFrame(() => this.frame());
  }

  destroy(): void {
    cancelAnimationFrame(this.request);
    this.sizes.disconnect();
    this.listening.abort();
  }

  /** Moving the window to another screen changes the density but not the size. */
  private watchDensity(): void {
    const changed = () => {
      this.watchDensity();
      this.redraw();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, {
      once: true,
      signal: this.listening.signal,
    });
  }

  private frame(): void {
    this.request = 0;
    const { canvas } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    const context = canvas.getContext("2d");
    if (!context || !width || !height) return;
    const density = Math.min(devicePixelRatio, MAX_DENSITY);
    const across = Math.round(width * density);
    const down = Math.round(height * density);
    if (canvas.width !== across || canvas.height !== down) {
      canvas.width = across;
      canvas.height = down;
    }
    context.setTransform(across / width, 0, 0, down / height, 0, 0);
    context.clearRect(0, 0, width, height);
    context.save();
    const again = this.paint({ context, width, height, density, time: performance.now() });
    context.restore();
    if (again) this.redraw();
  }
}
