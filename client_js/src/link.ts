import { Connection, type SayHello } from "./connection.js";
import { ClientError, Dropped, refusedAs } from "./errors.js";
import { Emitter } from "./observable.js";
import type { Retry } from "./outbox.js";
import type { Hello } from "./protocol.js";

/** Some limits, such as that on a player's rooms, do not pass by waiting. */
const RATE_LIMITED_TRIES = 7;
const PAUSE_MS = { first: 200, longest: 4000 };
/** Beyond this, `setTimeout` fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface ClientOptions {
  /** The name of a new player. Beside a token, it renames. */
  name?: string | null;
  /** Resumes a player. */
  token?: string | null;
  /** Signs in to an account: a JSON Web Token, or a function that gives a fresh one. */
  jwt?: string | (() => string | Promise<string>) | null;
  /** Shows the player as a bot. */
  bot?: boolean;
  /** The seconds for which a call waits for the server, retries included. Null means for ever. The default is 60. */
  patience?: number | null;
  /** The seconds between pings, which is also how long each answer may take. The default is 5. */
  heartbeat?: number;
  /** Whether the first connection is retried too. */
  waitForServer?: boolean;
}

async function findWebSocket(): Promise<typeof WebSocket> {
  try {
    return globalThis.WebSocket ?? (await import("ws")).default;
  } catch (cause) {
    throw new ClientError("unreachable", "There is no WebSocket here. Use Node 22, or install “ws”.", { cause });
  }
}

/** A program's connection: it keeps the player in memory, and no call outlasts its patience. */
export class Link extends Connection<"closed"> {
  readonly endings = new Emitter<[ClientError]>();
  name: string | null;
  token: string | null;
  jwt: ClientOptions["jwt"];
  connections = 0;
  /** Why the link has ended, once it has. */
  failure: ClientError | null = null;

  private Socket: typeof WebSocket | undefined;
  private connecting: Promise<void> | undefined;
  private untried: number;
  private trouble = "no answer";

  constructor(
    private readonly sockets: string[],
    private readonly options: ClientOptions,
  ) {
    const beat = Math.min(1000 * (options.heartbeat ?? 5), LONGEST_TIMER_MS / 4);
    if (!(beat > 0)) throw new RangeError("heartbeat must be a number of seconds above 0.");
    super([...sockets], { pingEveryMs: beat, silenceMs: beat, greetingMs: 4 * beat });
    this.name = options.name ?? null;
    this.token = options.token ?? null;
    this.jwt = options.jwt;
    this.untried = sockets.length;
    this.pushes.subscribe((push) => {
      if (push.type === "renamed") this.name = push.name;
    });
    this.status.subscribe((status) => {
      if (status === "banned" || status === "deleted")
        this.end(new ClientError("forbidden", `This player was ${status}.`));
    });
  }

  /** Resolves at the first greeting. */
  begin(): Promise<void> {
    this.connecting ??= this.firstGreeting().catch((error) => {
      this.end(refusedAs(error, "unavailable") ? this.notConnected("unreachable") : error);
      throw this.failure;
    });
    return this.failure ? Promise.reject(this.failure) : this.connecting;
  }

  end(failure: ClientError): void {
    if (this.failure) return;
    this.failure = failure;
    if (!this.ended) this.status.set("closed");
    this.endings.emit(failure);
  }

  /** Every wait for the server is such a piece of work. Its signal aborts when patience or the link ends. */
  async patiently<Result>(what: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    if (this.failure) throw this.failure;
    if (!this.Socket) throw new ClientError("closed", "This client is not connected. Await connect() first.");
    const { patience = 60 } = this.options;
    const wait = new AbortController();
    const giveUp = () => {
      const message = `Gave up on “${what}” after ${patience} s, outcome unknown: ${this.trouble}`;
      wait.abort(new ClientError("unavailable", message));
    };
    const timer = patience === null ? undefined : setTimeout(giveUp, Math.min(1000 * patience, LONGEST_TIMER_MS));
    const stop = this.endings.subscribe((failure) => wait.abort(failure));
    try {
      return await work(wait.signal);
    } finally {
      clearTimeout(timer);
      stop();
    }
  }

  private async firstGreeting(): Promise<void> {
    this.Socket = await findWebSocket();
    await this.patiently(
      "hello",
      (signal) =>
        new Promise((resolve, reject) => {
          this.greeting.subscribe(resolve);
          signal.addEventListener("abort", () => reject(signal.reason));
          this.start();
        }),
    );
  }

  protected override open(url: string): WebSocket {
    return new (this.Socket as typeof WebSocket)(url);
  }

  protected async greet(sayHello: SayHello): Promise<Hello> {
    const hello = await this.identify((credentials) => sayHello({ ...credentials, bot: this.options.bot }));
    const player = this.greeting.value?.player ?? hello.player;
    if (player !== hello.player) throw new ClientError("forbidden", "The fresh JWT is another user's.");
    this.name = hello.name;
    this.token = hello.token;
    this.trouble = "no answer";
    this.connections += 1;
    return hello;
  }

  private async identify(sayHello: SayHello): Promise<Hello> {
    const token = this.token || undefined;
    const hasAccount = this.jwt !== undefined && this.jwt !== null;
    if (!this.connections) {
      const name = this.name || undefined;
      return hasAccount ? this.signIn(sayHello, name) : sayHello({ name, token });
    }
    // With no name, which would undo a change made elsewhere, and no JWT, which may have run out.
    return sayHello({ token }).catch((error) => {
      if (hasAccount && refusedAs(error, "forbidden")) return this.signIn(sayHello);
      throw error;
    });
  }

  private async signIn(sayHello: SayHello, name?: string): Promise<Hello> {
    const jwt = typeof this.jwt === "function" ? await this.jwt.call(undefined) : this.jwt;
    if (!jwt) throw new ClientError("forbidden", "The JWT is empty.");
    const hello = await sayHello({ jwt, name });
    // An older server ignores the field, and makes a guest.
    if (!hello.user) throw new ClientError("forbidden", "This server has no accounts.");
    return hello;
  }

  protected turnedAway(error: unknown, socketTrouble: string): void {
    if (error instanceof ClientError && !refusedAs(error, "unavailable", "rate_limited")) {
      this.end(error);
      return;
    }
    if (error instanceof Dropped) this.trouble = socketTrouble || "no answer";
    else this.trouble = error instanceof ClientError ? error.message : `the function “jwt” failed with ${error}`;
    if (this.connections || this.options.waitForServer || refusedAs(error, "unavailable")) return;
    const limited = refusedAs(error, "rate_limited") || socketTrouble.endsWith("response: 429");
    if (--this.untried <= 0) this.end(this.notConnected(limited ? "rate_limited" : "unreachable", error));
  }

  protected retryOf(): Retry {
    let [pauses, limited] = [0, 0];
    return (error) => {
      if (error instanceof Dropped) return 0;
      if (!refusedAs(error, "unavailable", "rate_limited")) return null;
      if (error.code === "rate_limited" && ++limited === RATE_LIMITED_TRIES) return null;
      this.trouble = error.message;
      return Math.min(PAUSE_MS.longest, PAUSE_MS.first * 2 ** pauses++) * (0.5 + Math.random() / 2);
    };
  }

  private notConnected(code: "unreachable" | "rate_limited", cause?: unknown): ClientError {
    return new ClientError(code, `Could not connect to ${this.sockets.join(" or ")}: ${this.trouble}`, { cause });
  }
}
