import { ServerClock } from "./clock.js";
import { ClientError } from "./errors.js";
import { CAN_INFLATE } from "./lean.js";
import { Emitter, Observable } from "./observable.js";
import { Outbox, type Retry } from "./outbox.js";
import {
  type AnswerTo,
  CLOSE,
  type FieldsOf,
  type Hello,
  type Message,
  PROTOCOL_VERSION,
  type Push,
  type Requests,
} from "./protocol.js";
import { Socket } from "./socket.js";

const SILENCE_AFTER_WAKING_MS = 3000;
/** A ping may queue behind slow requests, so while other frames come it gets this many times as long. */
const QUEUED_PING = 4;
/** A break shorter than this, as when a node restarts, is not shown. */
const GRACE_MS = 2000;
const BACKOFF_MS = { first: 150, longest: 3000 };
/** A socket that lasted this long resets the backoff. */
const STEADY_MS = 3000;
const LASTING = ["online", "offline", "troubled"];

/** Any status but the first three has ended the connection. */
export type Status<Ending extends string> = "online" | "offline" | "troubled" | "banned" | "deleted" | Ending;

export type Credentials = Omit<FieldsOf<"hello">, "version" | "lean">;
export type SayHello = (credentials: Credentials) => Promise<Hello>;

export interface Timing {
  pingEveryMs: number;
  /** How long a ping may go unanswered. */
  silenceMs: number;
  /** How long a new socket may take to be greeted. */
  greetingMs: number;
}

export type AnyConnection = Omit<Connection, "status">;

/** A link to one site that outlives any socket, and loses no request between two. A subclass says who is speaking. */
export abstract class Connection<Ending extends string = never> {
  readonly status = new Observable<Status<Ending>>("online");
  /** The latest `hello`. Its listeners run before waiting requests are sent, so that they can rejoin first. */
  readonly greeting = new Observable<Hello | null>(null);
  readonly pushes = new Emitter<[Push]>();
  /** Replies too, each after the listeners of `pushes` have had it. */
  readonly messages = new Emitter<[Message]>();
  readonly clock = new ServerClock();
  /** The socket, once greeted: for requests that must not outlive it. */
  live: Socket | null = null;

  private readonly outbox = new Outbox((troubled) => this.noteTrouble(troubled));
  private socket: Socket | null = null;
  private running: AbortController | null = null;
  private failures = 0;
  private retry: number | undefined;
  private grace: number | undefined;

  /** `urls` are the sockets of one site, which are tried in turn. */
  constructor(
    private readonly urls: string[],
    private readonly timing: Timing,
  ) {
    this.status.subscribe(() => this.ended && this.stop());
  }

  /** Says hello on a new socket. Null drops that socket, and another is tried. */
  protected abstract greet(sayHello: SayHello): Promise<Hello | null>;

  /** Hears why a socket was never greeted. Another is tried, unless this ends the connection. */
  protected abstract turnedAway(error: unknown, socketTrouble: string): void;

  protected abstract retryOf(type: keyof Requests): Retry;

  protected open(url: string): WebSocket {
    return new WebSocket(url);
  }

  /** The socket that is in use, or is being tried. */
  get url(): string {
    return this.urls[0] as string;
  }

  get ended(): boolean {
    return !LASTING.includes(this.status.value);
  }

  /** Connects. It also takes up a connection that has ended, or greets anew on one that has not. */
  start(): void {
    this.stop();
    if (this.ended) this.status.set("online");
    this.running = new AbortController();
    const { signal } = this.running;
    const pinging = setInterval(() => this.askTime(), this.timing.pingEveryMs);
    signal.addEventListener("abort", () => clearInterval(pinging));
    if (globalThis.document) {
      const wake = () => (this.socket ? this.probe(SILENCE_AFTER_WAKING_MS) : this.knock());
      for (const event of ["online", "offline", "pageshow"]) addEventListener(event, wake, { signal });
      document.addEventListener("visibilitychange", () => document.hidden || wake(), { signal });
    }
    this.startGrace();
    this.connect();
  }

  request<Type extends keyof Requests>(
    type: Type,
    fields: FieldsOf<Type>,
    signal?: AbortSignal,
  ): Promise<AnswerTo<Type>> {
    return this.outbox.post(type, fields, this.retryOf(type), signal);
  }

  /** Resolves once every request that is waiting now has its answer. Null if none is waiting. */
  answered(): Promise<unknown> | null {
    return this.outbox.answered();
  }

  askTime(): void {
    this.probe(this.timing.silenceMs);
  }

  /** Whether the server has just answered `unavailable`. */
  noteTrouble(troubled: boolean): void {
    if (this.live && !this.ended) this.status.set(troubled ? "troubled" : "online");
  }

  private stop(): void {
    if (!this.running) return;
    this.running.abort();
    this.running = null;
    clearTimeout(this.retry);
    this.endGrace();
    this.socket?.close();
  }

  /** Asks by HTTP whether the server is back. Firefox delays a socket by up to a minute for those that failed. */
  private knock(): void {
    if (this.socket || !this.running) return;
    const health = new URL("/healthz", this.url.replace(/^ws/, "http"));
    // A page can read only its own site's answer.
    if (this.urls.length > 1 || health.origin !== globalThis.location?.origin) {
      this.connect();
      return;
    }
    this.failures += 1;
    this.retryWithin(this.backoff, () => this.knock());
    fetch(health, { cache: "no-store", signal: AbortSignal.timeout(this.timing.silenceMs) }).then(
      ({ status }) => void (status < 500 && this.connect()),
      () => {},
    );
  }

  private get backoff(): number {
    return Math.min(BACKOFF_MS.longest, BACKOFF_MS.first * 1.6 ** (this.failures / this.urls.length));
  }

  private retryWithin(milliseconds: number, retry: () => void): void {
    clearTimeout(this.retry);
    // Jitter keeps a drained node's clients from all arriving at the next one together.
    this.retry = setTimeout(retry, milliseconds * (0.5 + Math.random() / 2));
  }

  private async connect(): Promise<void> {
    if (this.socket || !this.running) return;
    clearTimeout(this.retry);
    let socket: Socket;
    try {
      socket = new Socket(this.open(this.url));
    } catch (cause) {
      // As when a page that came by HTTPS asks for a plain socket.
      return this.turnedAway(new ClientError("bad_address", (cause as Error).message, { cause }), "");
    }
    const openedAt = performance.now();
    const patience = setTimeout(() => socket.close(), this.timing.greetingMs);
    this.socket = socket;
    socket.onMessage = (message) => this.receive(message);
    socket.onClose = (code) => {
      clearTimeout(patience);
      this.lost(code, this.live !== null && performance.now() - openedAt > STEADY_MS);
    };
    try {
      const hello = await this.greet(async (credentials) => {
        const sentAt = performance.now();
        const answer = await socket.request("hello", { version: PROTOCOL_VERSION, lean: CAN_INFLATE, ...credentials });
        this.clock.record(sentAt, answer.now);
        return answer;
      });
      if (hello && this.socket === socket) this.goLive(socket, hello);
    } catch (error) {
      this.turnedAway(error, socket.trouble);
    }
    clearTimeout(patience);
    if (this.live !== socket) socket.close();
  }

  private goLive(socket: Socket, hello: Hello): void {
    this.endGrace();
    this.live = socket;
    this.status.set("online");
    this.greeting.set(hello);
    this.outbox.use(this.live);
    this.askTime();
  }

  private receive(message: Message): void {
    if (message.type !== "ok" && message.type !== "error") this.pushes.emit(message);
    this.messages.emit(message);
  }

  private lost(code: number, wasSteady: boolean): void {
    this.socket = this.live = null;
    this.outbox.use(null);
    if (code === CLOSE.banned) this.status.set("banned");
    if (code === CLOSE.deleted) this.status.set("deleted");
    if (!this.running) return;
    this.startGrace();
    this.urls.push(this.urls.shift() as string);
    this.failures = wasSteady ? 0 : this.failures + 1;
    const othersUntried = this.failures % this.urls.length > 0;
    if (code === CLOSE.restart || wasSteady || othersUntried) this.retryWithin(BACKOFF_MS.first, () => this.connect());
    else this.retryWithin(this.backoff, () => this.knock());
  }

  private startGrace(): void {
    this.grace ??= setTimeout(() => this.status.set("offline"), GRACE_MS);
  }

  private endGrace(): void {
    clearTimeout(this.grace);
    this.grace = undefined;
  }

  /** A link can die with no event, as a sleeping phone's does, or in one direction. Only an answer shows it alive. */
  private async probe(silence: number): Promise<void> {
    const socket = this.live;
    if (!socket) return;
    const [sentAt, heard] = [performance.now(), socket.framesHeard];
    const timers = [
      setTimeout(() => socket.framesHeard === heard && socket.close(), silence),
      setTimeout(() => socket.close(), QUEUED_PING * this.timing.silenceMs),
    ];
    try {
      this.clock.record(sentAt, (await socket.request("ping", {})).now);
    } catch (error) {
      if (!(error instanceof ClientError)) socket.close();
    }
    for (const timer of timers) clearTimeout(timer);
  }
}
