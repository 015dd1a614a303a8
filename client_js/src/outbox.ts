import { ClientError, Dropped, refusedAs } from "./errors.js";
import type { AnswerTo, FieldsOf, Requests } from "./protocol.js";
import type { Socket } from "./socket.js";

/** Given each failure of one request, it returns the milliseconds to wait before another try, or null to give up. */
export type Retry = (error: unknown) => number | null;

interface Letter {
  type: keyof Requests;
  fields: FieldsOf<keyof Requests>;
  resolve(answer: never): void;
  reject(error: unknown): void;
  retry: Retry;
  sentOn: Socket | null;
  /** While it waits to be tried again. */
  pause?: { timer: number; holdsOthers: boolean };
}

/** Holds each request until it has an answer, and sends it again, in order, while the outcome is unknown. */
export class Outbox {
  private readonly letters = new Set<Letter>();
  private readonly answers = new Set<Promise<unknown>>();
  private socket: Socket | null = null;

  /** `troubled` hears whether the latest answer was `unavailable`. */
  constructor(private readonly troubled: (troubled: boolean) => void) {}

  /** Once `signal` aborts, the request is sent no more, and fails with the signal's reason. */
  post<Type extends keyof Requests>(
    type: Type,
    fields: FieldsOf<Type>,
    retry: Retry,
    signal?: AbortSignal,
  ): Promise<AnswerTo<Type>> {
    const answer = new Promise<AnswerTo<Type>>((resolve, reject) => {
      signal?.throwIfAborted();
      const letter: Letter = { type, fields, resolve, reject, retry, sentOn: null };
      signal?.addEventListener("abort", () => this.withdraw(letter, signal.reason));
      this.letters.add(letter);
      this.flush();
    });
    const forget = () => this.answers.delete(answer);
    this.answers.add(answer);
    answer.then(forget, forget);
    return answer;
  }

  answered(): Promise<unknown> | null {
    return this.answers.size ? Promise.allSettled(this.answers) : null;
  }

  use(socket: Socket | null): void {
    this.socket = socket;
    this.flush();
  }

  private flush(): void {
    const { socket } = this;
    for (const letter of this.letters) {
      if (!socket || letter.pause?.holdsOthers) return;
      if (!letter.pause && letter.sentOn !== socket) this.send(letter, socket);
    }
  }

  private async send(letter: Letter, socket: Socket): Promise<void> {
    letter.sentOn = socket;
    try {
      letter.resolve((await socket.request(letter.type, letter.fields)) as never);
      this.troubled(false);
    } catch (error) {
      if (!this.letters.has(letter)) return;
      const pause = letter.retry(error);
      if (error instanceof Dropped && pause !== null) return;
      const unknown = refusedAs(error, "unavailable") && pause !== null;
      if (error instanceof ClientError) this.troubled(unknown);
      if (pause !== null) return this.sendLater(letter, pause, unknown);
      letter.reject(error);
    }
    this.letters.delete(letter);
  }

  // In an outage later requests wait too, or they would overtake it. A limit on chat must not hold up a move.
  private sendLater(letter: Letter, milliseconds: number, holdsOthers: boolean): void {
    const timer = setTimeout(() => {
      letter.pause = undefined;
      this.flush();
    }, milliseconds);
    letter.sentOn = null;
    letter.pause = { timer, holdsOthers };
  }

  private withdraw(letter: Letter, reason: unknown): void {
    if (!this.letters.delete(letter)) return;
    clearTimeout(letter.pause?.timer);
    letter.reject(reason);
    this.flush();
  }
}
