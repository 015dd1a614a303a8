import type { Client } from "./client.js";
import { type ClientError, noLongerIn } from "./errors.js";
import { type Feed, seatOf } from "./feed.js";
import type { ActionOf, EventOf, GameTypes, MatchOf, OptionsOf, SettingsOf } from "./game.js";
import type { Link } from "./link.js";
import { Emitter } from "./observable.js";
import { type Action, newKey } from "./protocol.js";
import type { Moment, RoomView } from "./view.js";

export type ViewOf<Game> = RoomView<MatchOf<Game>, SettingsOf<Game>, OptionsOf<Game>>;
export type Sight<Game> = ViewOf<Game> & { seat: number | null; phase: string[]; deadline: number | null; now: number };
export type Left = "left" | "kicked" | "closed" | "detached";

type Truthy<Value> = Exclude<Value, false | 0 | "" | null | undefined>;

const LEFT_BY: Record<string, Left> = { left: "left", detached: "detached", kicked: "kicked", forbidden: "kicked" };

/** A room as one player sees it. Get one from `client.create` or `client.join`. */
export class Room<Game extends GameTypes = GameTypes> {
  readonly client: Client;
  readonly code: string;

  private readonly link: Link;
  private readonly feed: Feed;
  private readonly changes = new Emitter();
  private states = 0;

  /** @internal */
  constructor(client: Client, link: Link, feed: Feed) {
    this.client = client;
    this.code = feed.code;
    this.link = link;
    this.feed = feed;
    feed.moments.subscribe((_, before) => {
      if (!before) this.states += 1;
      this.changes.emit();
    });
    feed.ending.subscribe(() => this.changes.emit());
  }

  /** Replaced on each change, never altered, so an old one can be kept. */
  get view(): ViewOf<Game> {
    return this.moment.view as ViewOf<Game>;
  }

  /** Those of the latest update. */
  get events(): EventOf<Game>[] {
    return this.left ? [] : (this.moment.events as EventOf<Game>[]);
  }

  get phase(): string[] {
    return this.moment.phase;
  }

  get phaseId(): unknown {
    return this.moment.phaseId;
  }

  get deadline(): number | null {
    return this.moment.deadline;
  }

  get seq(): number {
    return this.moment.seq;
  }

  get commit(): unknown {
    return this.feed.commit;
  }

  /** Null while watching. */
  get seat(): number | null {
    return seatOf(this.client.player, this.moment);
  }

  get myTurn(): boolean {
    return this.view.waiting.includes(this.seat ?? -1);
  }

  /** Why no more updates will come, or null. */
  get left(): Left | null {
    const ending = this.feed.ending.value;
    return ending && (LEFT_BY[ending.reason] ?? "closed");
  }

  /** What a bot is given: the view, plus `seat`, `phase`, `deadline` and `now`. */
  sight(): Sight<Game> {
    return { ...this.view, seat: this.seat, phase: this.phase, deadline: this.deadline, now: this.client.now };
  }

  /** Calls `listener` now, after every single update, and when `left` is set. Returns a function that stops it. */
  subscribe(listener: (room: this) => void): () => void {
    listener(this);
    return this.changes.subscribe(() => listener(this));
  }

  /**
   * Applies an action exactly once, and resolves to its `seq` when the view shows it.
   * With `phaseId` (take it from the room before you think), a late action is refused as `stale_phase`.
   */
  act(action: ActionOf<Game>, options: { phaseId?: unknown; key?: string } = {}): Promise<number> {
    const { states } = this;
    const key = options.key || newKey();
    const fields = { room: this.code, action: { ...action } as Action, phase_id: options.phaseId ?? undefined, key };
    return this.link.patiently("act", async (signal) => {
      const { seq } = await this.link.request("act", fields, signal);
      // A fresh state ends the wait too: after a failover, that `seq` may never come.
      await this.waitFor(() => this.seq >= seq || this.states !== states, { signal }).catch(() => {});
      return seq;
    });
  }

  /** Asks the game a question. */
  async query<Answer = unknown>(name: string, args?: object): Promise<Answer> {
    return (await this.client.request("query", { room: this.code, name, args })).answer as Answer;
  }

  /** The events of recent updates up to the current one, oldest first: what a newcomer has missed. */
  pastEvents(): Promise<EventOf<Game>[]> {
    return this.link.patiently("log", (signal) => this.feed.pastEvents(signal) as Promise<EventOf<Game>[]>);
  }

  /** Resolves to the first true value of `condition(room)`, tried now and after every single update. */
  waitFor<Value>(condition: (room: this) => Value, { signal }: { signal?: AbortSignal } = {}): Promise<Truthy<Value>> {
    const stops: (() => void)[] = [];
    const stop = () => {
      for (const one of stops) one();
    };
    return new Promise((resolve, reject) => {
      const check = () => {
        try {
          const value = condition(this);
          const failure = this.failure ?? signal?.reason;
          if (value) resolve(value as Truthy<Value>);
          else if (failure) reject(failure);
          else return;
        } catch (error) {
          reject(error);
        }
        stop();
      };
      signal?.addEventListener("abort", check);
      stops.push(this.changes.subscribe(check), this.link.endings.subscribe(check));
      stops.push(() => signal?.removeEventListener("abort", check));
      check();
    });
  }

  /** Resolves once `view`, taken from this room earlier, is no longer the current one. */
  async waitForChange(view: ViewOf<Game>, options?: { signal?: AbortSignal }): Promise<void> {
    await this.waitFor(() => this.view !== view, options);
  }

  /** Gives up the seat, in every tab. It resigns a running match. */
  async leave(): Promise<void> {
    if (!this.left) this.feed.close({ reason: "left" });
    await this.client.request("leave", { room: this.code });
  }

  /** Stops following the room, and keeps the seat. */
  async detach(): Promise<void> {
    if (this.left) return;
    this.feed.close({ reason: "detached" });
    await this.client.request("detach", { room: this.code });
  }

  private get moment(): Moment {
    return this.feed.moment.value as Moment;
  }

  private get failure(): ClientError | null {
    return this.left ? noLongerIn(this.code, this.left) : this.link.failure;
  }
}
