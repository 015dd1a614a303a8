import type { Frame } from "./surface";

/** A picture that is costly to paint and seldom changes, kept off screen at the size of the frame. */
export class Layer {
  private readonly canvas = document.createElement("canvas");
  private inputs: unknown[] = [];

  /** Wipes the picture and returns true, unless it was painted at this size from these same inputs. */
  wipeIfStale(frame: Frame, inputs: unknown[]): boolean {
    const { width, height } = frame.context.canvas;
    const now = [width, height, ...inputs];
    if (now.every((input, index) => input === this.inputs[index])) return false;
    this.inputs = now;
    if (this.canvas.width === width && this.canvas.height === height) {
      this.canvas.getContext("2d")?.clearRect(0, 0, width, height);
    } else {
      this.canvas.width = width;
      this.canvas.height = height;
    }
    return true;
  }

  /** Adds to the picture, in the units that the frame's context has now. */
  paint(frame: Frame, paint: (context: CanvasRenderingContext2D) => void): void {
    const context = this.canvas.getContext("2d");
    if (!context) return;
    context.save();
    context.setTransform(frame.context.getTransform());
    paint(context);
    context.restore();
  }

  show({ context }: Frame): void {
    context.save();
    context.resetTransform();
    context.drawImage(this.canvas, 0, 0);
    context.restore();
  }
}
