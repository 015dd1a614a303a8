import type { GameLink, Moment } from "../games/contract";
import type { GamePage } from "../games/page";
import { connection } from "../net/connection";
import { Emitter, Observable } from "../state/observable";
import { announce } from "../ui/notices";
import type { Replay } from "./frames";

const REST_AT_STOP_MS = 1000;
/** Played in real time, a longer silence is cut short. */
const LONGEST_GAP_MS = 6000;

/** Plays a replay to a game's board, through the same link as a live room. */
export class Playback {
  readonly index: Observable<number>;
  readonly playing = new Observable(false);
  readonly speed = new Observable(1);
  /** The indexes at which the scrubber stops, always with the first and the last. */
  readonly stops: number[];
  readonly link: GameLink;

  private readonly moments = new Emitter<[Moment, Moment | null]>();
  private readonly realTime: boolean;
  private busy = false;
  private timer: number | undefined;
  /** How far the playhead was past the current moment, and when that was so. */
  private head = { past: 0, at: 0 };

  constructor(
    private readonly replay: Replay,
    page: GamePage,
  ) {
    const shown = replay.moments;
    const ends = [shown[0], shown.at(-1)];
    this.realTime = !page.isStop;
    this.stops = shown
      .filter((moment) => ends.includes(moment) || (page.isStop?.(moment) ?? true))
      .map(({ seq }) => seq);
    this.index = new Observable(this.stops[0] ?? 0);
    const { game } = replay.summary;
    this.link = {
      now: () => this.timeOf(this.index.value) + this.past(),
      lag: () => 0,
      act: async () => false,
      confirmDeadline: async () => false,
      query: async <Answer>(name: string, args?: object) =>
        (await connection.request("query", { game, name, args })).answer as Answer,
      subscribe: this.moments.subscribe,
      pastEvents: async () => replay.moments.slice(0, this.index.value + 1).flatMap(({ events }) => events),
      announce,
    };
  }

  /** The place among the stops: the last one at or before the playhead. */
  get stop(): number {
    return this.stops.findLastIndex((stop) => stop <= this.index.value);
  }

  readonly setBusy = (busy: boolean): void => {
    if (busy === this.busy) return;
    this.busy = busy;
    this.schedule();
  };

  /** Jumps there, with no animation. */
  readonly seek = (index: number): void => {
    this.pause();
    this.show(Math.max(this.stops[0] ?? 0, Math.min(index, this.replay.moments.length - 1)), true);
  };

  seekStop(stop: number): void {
    this.seek(this.stops[Math.max(0, Math.min(stop, this.stops.length - 1))] ?? 0);
  }

  /** Plays on to the next stop, animated. */
  step(): void {
    this.pause();
    this.advance();
  }

  toggle(): void {
    if (this.playing.value) this.pause();
    else this.play();
  }

  private play(): void {
    if (this.next === undefined) this.seekStop(0);
    this.head.at = performance.now();
    this.playing.set(true);
    if (this.realTime) this.schedule();
    else this.advance();
  }

  setSpeed(speed: number): void {
    this.head = { past: this.past(), at: performance.now() };
    this.speed.set(speed);
    this.schedule();
  }

  pause(): void {
    this.head = { past: this.past(), at: performance.now() };
    this.playing.set(false);
    clearTimeout(this.timer);
  }

  private get next(): number | undefined {
    return this.stops[this.stop + 1];
  }

  private timeOf(index: number): number {
    return this.replay.times[index] ?? 0;
  }

  private get gap(): number {
    return this.next === undefined ? 0 : this.timeOf(this.next) - this.timeOf(this.index.value);
  }

  private past(): number {
    const running = this.playing.value ? (performance.now() - this.head.at) * this.speed.value : 0;
    return Math.min(this.head.past + running, this.gap);
  }

  private show(index: number, jump: boolean): void {
    const [now, before] = [this.replay.moments[index], this.replay.moments[this.index.value]];
    if (!now || !before) return;
    this.head = { past: 0, at: performance.now() };
    this.index.set(index);
    this.moments.emit(now, jump ? null : before);
  }

  private advance(): void {
    const target = this.next ?? 0;
    while (this.index.value < target) this.show(this.index.value + 1, false);
    this.schedule();
  }

  private schedule(): void {
    clearTimeout(this.timer);
    if (this.next === undefined) this.pause();
    if (!this.playing.value || this.busy) return;
    const wait = this.realTime ? Math.min(this.gap, LONGEST_GAP_MS) - this.past() : REST_AT_STOP_MS;
    this.timer = setTimeout(() => this.advance(), wait / this.speed.value);
  }
}
