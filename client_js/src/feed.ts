import type { AnyConnection } from "./connection.js";
import { ClientError } from "./errors.js";
import { Emitter, Observable } from "./observable.js";
import { applyPatch } from "./patch.js";
import type { Push, State, Update } from "./protocol.js";
import type { Ending, GameEvent, Moment } from "./view.js";

const REJOIN_MS = 1000;

export function seatOf(player: string, moment: Moment | null): number | null {
  const seat = moment?.view.seats.findIndex((sitter) => sitter?.player === player) ?? -1;
  return seat < 0 ? null : seat;
}

/** One room's commits as one viewer gets them. It keeps the view current across gaps and reconnects. */
export class Feed {
  readonly moment = new Observable<Moment | null>(null);
  /** `before` is null after a jump, when the server has sent the whole state. */
  readonly moments = new Emitter<[now: Moment, before: Moment | null]>();
  readonly ending = new Observable<Ending | null>(null);
  commit: unknown;

  private joining: unknown = null;
  private retry: number | undefined;
  private closed = false;
  private readonly subscriptions: (() => void)[];

  /** It begins with `join`, or with `receive` if the room's state has come already. */
  constructor(
    private readonly connection: AnyConnection,
    readonly code: string,
    protected watch: boolean,
  ) {
    this.subscriptions = [
      connection.pushes.subscribe((push) => this.receive(push)),
      connection.greeting.subscribe(() => this.join()),
    ];
  }

  async pastEvents(signal?: AbortSignal): Promise<GameEvent[]> {
    const upTo = this.moment.value?.seq ?? Number.POSITIVE_INFINITY;
    const { updates } = await this.connection.request("log", { room: this.code }, signal);
    return updates.filter((update) => update.seq <= upTo).flatMap((update) => update.events);
  }

  /** Stops listening and keeps the seat. */
  detach(): void {
    if (this.closed) return;
    this.close();
    // A socket that drops first has detached by dropping.
    this.connection.live?.request("detach", { room: this.code }).catch(() => {});
  }

  /** Stops listening, and tells the server nothing. */
  close(ending: Ending | null = null): void {
    this.closed = true;
    clearTimeout(this.retry);
    for (const stop of this.subscriptions) stop();
    this.ending.set(ending);
  }

  receive(push: Push): void {
    if (!("room" in push) || push.room !== this.code || this.closed) return;
    const before = this.moment.value;
    if (push.type === "left") this.close({ reason: push.reason });
    else if (push.type === "state") this.advance(push, { view: push.view, events: [] }, null);
    else if (push.type !== "update" || !before) return;
    else if (push.seq > before.seq + 1) this.join();
    else if (push.seq > before.seq) {
      this.advance(push, { view: applyPatch(before.view, push.patch), events: push.events }, before);
    }
  }

  protected async join(): Promise<void> {
    const socket = this.connection.live;
    if (!socket || this.closed || this.joining === socket) return;
    clearTimeout(this.retry);
    this.joining = socket;
    const since = this.moment.value?.seq;
    const failure = await socket
      .request("join", { room: this.code, watch: this.watch, since, commit: this.commit })
      .then(
        () => this.joined(),
        (error) => error,
      );
    if (this.joining === socket) this.joining = null;
    if (failure instanceof ClientError && !this.closed) this.refused(failure);
  }

  protected joined(): void {}

  protected refused({ code, message }: ClientError): void {
    if (code === "unavailable" || (code === "rate_limited" && this.moment.value)) {
      if (code === "unavailable") this.connection.noteTrouble(true);
      this.retry = setTimeout(() => this.join(), REJOIN_MS);
    } else {
      this.close({ reason: code, message });
    }
  }

  private advance(push: State | Update, content: Pick<Moment, "view" | "events">, before: Moment | null): void {
    const moment = { seq: push.seq, phase: push.phase, phaseId: push.phase_id, deadline: push.deadline, ...content };
    this.commit = push.commit;
    // From here on a join keeps a seat that is held, and takes back none that was given up meanwhile.
    this.watch = true;
    this.connection.noteTrouble(false);
    // The server's own time may have stood still, or stepped.
    if (content.events.some(({ kind }) => kind === "paused")) this.connection.askTime();
    this.moment.set(moment);
    this.moments.emit(moment, before);
  }
}
