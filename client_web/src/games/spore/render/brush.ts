import type { Point } from "../../../canvas/camera";
import { SEAT_MARKS } from "../../../ui/SeatMark";
import { between, type Grid, type Hex } from "../state/grid";
import type { Palette } from "./palette";

const MARKS = SEAT_MARKS.map((path) => new Path2D(path));

/** A context in the board's units, and the strokes that every part of the picture is made of. */
export class Brush {
  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly grid: Grid,
    readonly palette: Palette,
    /** CSS pixels to one unit. */
    readonly scale: number,
  ) {
    context.lineCap = context.lineJoin = "round";
  }

  /** Cells are big enough on screen for fine detail to show. */
  get close(): boolean {
    return this.scale >= 13;
  }

  fill(colour: string | CanvasGradient, opacity = 1): void {
    this.context.globalAlpha = opacity;
    this.context.fillStyle = colour;
    this.context.fill("evenodd");
    this.context.globalAlpha = 1;
  }

  stroke(colour: string, width: number, opacity = 1, dashes?: number[]): void {
    const { context } = this;
    context.globalAlpha = opacity;
    context.strokeStyle = colour;
    context.lineWidth = width;
    if (dashes) context.setLineDash(dashes);
    context.stroke();
    if (dashes) context.setLineDash([]);
    context.globalAlpha = 1;
  }

  /** At least this many units, and at least this many pixels. */
  atLeast(units: number, pixels: number): number {
    return Math.max(units, pixels / this.scale);
  }

  begin(): this {
    this.context.beginPath();
    return this;
  }

  circle({ x, y }: Point, radius: number): this {
    this.context.moveTo(x + radius, y);
    this.context.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
    return this;
  }

  /** A line through points given as x, y, x, y, … from `origin`, in units of `size`. */
  line(origin: Point, size: number, offsets: number[]): this {
    for (let index = 0; index < offsets.length; index += 2) {
      const x = origin.x + (offsets[index] ?? 0) * size;
      const y = origin.y + (offsets[index + 1] ?? 0) * size;
      if (index) this.context.lineTo(x, y);
      else this.context.moveTo(x, y);
    }
    return this;
  }

  /** A closed shape whose corners are rounded along this share of each side, 0.5 at most. */
  rounded(corners: Point[], roundness: number): this {
    const { context } = this;
    for (const [index, corner] of corners.entries()) {
      const enter = between(corner, corners.at(index - 1) ?? corner, roundness);
      const leave = between(corner, corners[(index + 1) % corners.length] ?? corner, roundness);
      if (!index) context.moveTo(enter.x, enter.y);
      else if (roundness < 0.5) context.lineTo(enter.x, enter.y);
      context.quadraticCurveTo(corner.x, corner.y, leave.x, leave.y);
    }
    context.closePath();
    return this;
  }

  /** A cell's own outline, scaled and perhaps moved. */
  cell(hex: Hex, size: number, centre: Point = hex, roundness = this.close ? 0.36 : 0.5): this {
    const corners = hex.corners.map(({ x, y }) => ({
      x: centre.x + (x - hex.x) * size,
      y: centre.y + (y - hex.y) * size,
    }));
    return this.rounded(corners, roundness);
  }

  mark(seat: number, { x, y }: Point, size: number, colour: string): void {
    const { context } = this;
    const path = MARKS[seat];
    if (!path || size <= 0) return;
    context.save();
    context.transform(size / 12, 0, 0, size / 12, x - size, y - size);
    context.fillStyle = colour;
    context.fill(path, "evenodd");
    context.restore();
  }

  text(text: string, { x, y }: Point, size: number, colour: string): void {
    const { context } = this;
    context.save();
    // Browsers round or clamp a font that is under a pixel high.
    context.transform(size / 16, 0, 0, size / 16, x, y);
    context.font = `700 16px ${this.palette.font}`;
    context.textAlign = "center";
    context.fillStyle = colour;
    context.fillText(text, 0, 5.7, 26);
    context.restore();
  }
}
