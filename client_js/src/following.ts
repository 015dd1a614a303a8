import type { AnyConnection } from "./connection.js";
import { ClientError } from "./errors.js";
import { Emitter } from "./observable.js";
import type { AnswerTo, FieldsOf } from "./protocol.js";
import type { Socket } from "./socket.js";

const RETRY_MS = 3000;

export type List = "rooms" | "my_rooms";

export interface Follower<Kind extends List> {
  /** Asked again after each new socket, each time the tab is hidden or shown, and on `review`. */
  wanted(): boolean;
  receive(list: AnswerTo<Kind>): void;
  refused?(refusal: ClientError): void;
}

/** Follows one of the server's lists while it is wanted. It bypasses the outbox, so its trouble holds up no move. */
export class Following<Kind extends List> {
  private on: Socket | null = null;
  private retry: number | undefined;
  private readonly lists = new Emitter<[AnswerTo<Kind>]>();
  private readonly life = new AbortController();

  constructor(
    private readonly connection: AnyConnection,
    private readonly kind: Kind,
    private readonly follower: Follower<Kind>,
    private readonly fields = {} as FieldsOf<`follow_${Kind}`>,
  ) {
    const { signal } = this.life;
    const subscriptions = [
      connection.greeting.subscribe(() => this.review()),
      connection.pushes.subscribe((push) => push.type === kind && this.lists.emit(push as AnswerTo<Kind>)),
      this.lists.subscribe((list) => follower.receive(list)),
    ];
    for (const stop of subscriptions) signal.addEventListener("abort", stop);
    globalThis.document?.addEventListener("visibilitychange", () => this.review(), { signal });
  }

  review(): void {
    const socket = this.connection.live;
    const wanted = !this.life.signal.aborted && this.follower.wanted();
    if (!socket || wanted === (this.on === socket)) return;
    clearTimeout(this.retry);
    this.on = wanted ? socket : null;
    if (wanted) this.follow(socket);
    else socket.request(`unfollow_${this.kind}` as const, {} as never).catch(() => {});
  }

  /** Reads the list now. A followed one is followed anew, so that the server knows what this tab has seen. */
  refresh(): void {
    if (this.follower.wanted()) this.on = null;
    else this.read();
    this.review();
  }

  stop(): void {
    this.life.abort();
    clearTimeout(this.retry);
    this.review();
  }

  private async read(): Promise<void> {
    const list = await this.connection.live?.request(this.kind, this.fields as never).catch(() => null);
    if (list) this.lists.emit(list);
  }

  private async follow(socket: Socket): Promise<void> {
    try {
      await socket.request(`follow_${this.kind}` as const, this.fields, (list) =>
        this.lists.emit(list as AnswerTo<Kind>),
      );
    } catch (error) {
      if (!(error instanceof ClientError) || this.on !== socket) return;
      this.on = null;
      this.retry = setTimeout(() => this.review(), RETRY_MS);
      // During an upgrade, this may be a node that cannot push lists yet.
      if (error.code === "bad_request") this.read();
      else this.follower.refused?.(error);
    }
  }
}
