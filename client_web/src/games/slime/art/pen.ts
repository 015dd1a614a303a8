export const INK = "#17121f";
export const TAU = Math.PI * 2;

const paths = new Map<string, Path2D>();
const glows = new Map<string, HTMLCanvasElement>();

function path(data: string): Path2D {
  const known = paths.get(data) ?? new Path2D(data);
  paths.set(data, known);
  return known;
}

export function blankCanvas(width: number, height: number): [HTMLCanvasElement, CanvasRenderingContext2D] {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return [canvas, canvas.getContext("2d") as CanvasRenderingContext2D];
}

/** A steady number in [0, 1) for any inputs, so that scattered details stay where they are. */
export function noise(a: number, b = 0, c = 0): number {
  const wave = Math.sin(a * 127.1 + b * 311.7 + c * 74.7) * 43758.5453;
  return wave - Math.floor(wave);
}

export function clamp(value: number, low = 0, high = 1): number {
  return Math.max(low, Math.min(high, value));
}

/** Draws a figure with its feet at the origin, facing right, where a tile is 32 wide. `time` is in seconds. */
export type Sprite = (pen: Pen, time: number) => void;

/** Storybook drawing: flat colour inside a dark line. Paths are SVG path data, and must be constants. */
export class Pen {
  constructor(readonly context: CanvasRenderingContext2D) {
    context.lineJoin = "round";
    context.lineCap = "round";
  }

  at(x: number, y: number, draw: () => void, scaleX = 1, scaleY = Math.abs(scaleX), turn = 0): void {
    this.context.save();
    this.context.translate(x, y);
    this.context.rotate(turn);
    this.context.scale(scaleX, scaleY);
    draw();
    this.context.restore();
  }

  faded(opacity: number, draw: () => void): void {
    this.context.save();
    this.context.globalAlpha *= clamp(opacity);
    draw();
    this.context.restore();
  }

  fill(data: string, colour: string): void {
    this.context.fillStyle = colour;
    this.context.fill(path(data));
  }

  line(data: string, colour = INK, width = 1): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.stroke(path(data));
  }

  shape(data: string, colour: string): void {
    this.line(data, INK, 2);
    this.fill(data, colour);
  }

  limb(data: string, colour: string, width: number): void {
    this.line(data, INK, width + 2);
    this.line(data, colour, width);
  }

  spot(x: number, y: number, across: number, down: number, colour: string): void {
    this.context.beginPath();
    this.context.ellipse(x, y, across, down, 0, 0, TAU);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  ball(x: number, y: number, across: number, down: number, colour: string): void {
    this.spot(x, y, across + 1, down + 1, INK);
    this.spot(x, y, across, down, colour);
  }

  ring(x: number, y: number, across: number, down: number, colour: string, width = 1): void {
    this.context.beginPath();
    this.context.ellipse(x, y, across, down, 0, 0, TAU);
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.stroke();
  }

  slab(x: number, y: number, width: number, height: number, colour: string, radius = 0): void {
    this.context.beginPath();
    this.context.roundRect(x, y, width, height, radius);
    this.context.fillStyle = colour;
    this.context.fill();
  }

  shadow(across: number): void {
    this.spot(0, 0, across, across * 0.3, "#0000004d");
  }

  /** A pair that blinks now and then. */
  eyes(x: number, y: number, apart: number, size: number, time: number, colour = INK): void {
    const shut = time % 3.7 > 3.56;
    for (const eye of [x - apart, x + apart]) {
      this.spot(eye, y, size, size * (shut ? 0.25 : 1.3), colour);
      if (!shut) this.spot(eye - size * 0.3, y - size * 0.5, size * 0.4, size * 0.4, "#fff");
    }
  }

  /** A soft disc of light. `colour` is #rrggbb. */
  glow(x: number, y: number, radius: number, colour: string, strength = 1): void {
    let disc = glows.get(colour);
    if (!disc) {
      const [canvas, context] = blankCanvas(128, 128);
      const fade = context.createRadialGradient(64, 64, 0, 64, 64, 64);
      for (const [stop, alpha] of ["ff", "d8", "80", "28", "00"].entries()) fade.addColorStop(stop / 4, colour + alpha);
      context.fillStyle = fade;
      context.fillRect(0, 0, 128, 128);
      disc = canvas;
      glows.set(colour, disc);
    }
    this.faded(strength, () => this.context.drawImage(disc, x - radius, y - radius, radius * 2, radius * 2));
  }

  /** Centred, with a dark edge so that it reads on anything. */
  text(words: string, x: number, y: number, size: number, colour = "#fff", widest?: number): void {
    const { context } = this;
    context.font = `700 ${size}px system-ui, sans-serif`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.strokeStyle = INK;
    context.lineWidth = size / 4;
    context.strokeText(words, x, y, widest);
    context.fillStyle = colour;
    context.fillText(words, x, y, widest);
  }
}
