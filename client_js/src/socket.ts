import { decode, encode } from "@msgpack/msgpack";
import { ClientError, Dropped } from "./errors.js";
import { expand } from "./lean.js";
import { report } from "./observable.js";
import type { AnswerTo, FieldsOf, Message, Reply, Requests } from "./protocol.js";

const ABANDONED = 1006;
const MAX_FRAME_BYTES = 64 * 1024;
const LONE_SURROGATE = /\p{Surrogate}/gu;

// Half an emoji would be encoded as invalid UTF-8, which the server cannot even answer by id.
function wellFormed(value: unknown): unknown {
  if (typeof value === "string") return value.replace(LONE_SURROGATE, "\ufffd");
  if (Array.isArray(value)) return value.map(wellFormed);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value as object).map(([key, item]) => [key, wellFormed(item)]));
}

function frameOf(request: object): Uint8Array<ArrayBuffer> {
  let frame: Uint8Array<ArrayBuffer>;
  try {
    frame = encode(wellFormed(request), { ignoreUndefined: true });
  } catch (cause) {
    throw new ClientError("bad_request", `Only plain data can be sent: ${(cause as Error).message}`, { cause });
  }
  // The server would close the socket, and the retry would close the next one.
  if (frame.length > MAX_FRAME_BYTES) throw new ClientError("bad_request", "That is too long to send.");
  return frame;
}

interface Call {
  resolve(answer: never): void;
  reject(error: Error): void;
  size: number;
}

/** One WebSocket, from opening to closing: it pairs requests with replies. */
export class Socket {
  /** Rises with every frame received. */
  framesHeard = 0;
  /** Why it failed, where that is known. Browsers keep the reason to themselves. */
  trouble = "";
  onMessage: (message: Message) => void = () => {};
  onClose: (code: number) => void = () => {};

  private readonly waiting = new Map<number, Call>();
  private readonly unsent: Uint8Array<ArrayBuffer>[] = [];
  private lastId = 0;
  private closed = false;
  /** Inflating takes a moment, so each frame, and the close, waits for the frames before it. */
  private reading = Promise.resolve();

  constructor(private readonly socket: WebSocket & { terminate?(): void }) {
    socket.binaryType = "arraybuffer";
    let opened = false;
    socket.onopen = () => {
      opened = true;
      for (const frame of this.unsent.splice(0)) socket.send(frame);
    };
    socket.onmessage = (event) => {
      this.framesHeard += 1;
      this.inTurn(() => this.receive(event.data));
    };
    socket.onerror = (event) => {
      this.trouble ||= (event as ErrorEvent).message ?? "";
      // Node's own WebSocket sends no `close` after a failed start.
      if (!opened) this.inTurn(() => this.close());
    };
    socket.onclose = (event) => {
      this.trouble ||= event.reason;
      this.inTurn(() => this.close(event.code));
    };
  }

  /** `inOrder` gets the answer before any later message is heard, which the promise does not. */
  request<Type extends keyof Requests>(
    type: Type,
    fields: FieldsOf<Type>,
    inOrder?: (answer: AnswerTo<Type>) => void,
  ): Promise<AnswerTo<Type>> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw new Dropped();
      const id = ++this.lastId;
      const frame = frameOf({ ...fields, type, id });
      const answered = (answer: AnswerTo<Type>) => {
        resolve(answer);
        inOrder?.(answer);
      };
      this.waiting.set(id, { resolve: answered, reject, size: frame.length });
      if (this.socket.readyState === this.socket.OPEN) this.socket.send(frame);
      else this.unsent.push(frame);
    });
  }

  /** Takes effect at once: on a dead link the browser's own `close` event can be minutes away. */
  close(code = ABANDONED): void {
    if (this.closed) return;
    this.closed = true;
    this.socket.onmessage = null;
    this.socket.close();
    // Node's `ws` would keep the process alive while it waits for a dead peer's goodbye.
    this.socket.terminate?.();
    this.onClose(code);
    for (const { reject } of this.waiting.values()) reject(new Dropped());
  }

  private inTurn(step: () => void | Promise<void>): void {
    this.reading = this.reading.then(step).catch(report);
  }

  private async receive(frame: ArrayBuffer): Promise<void> {
    let messages: Message[];
    try {
      messages = await Promise.all((decode(frame) as unknown[]).map(expand));
    } catch {
      this.trouble = "what answers there is not a Spore Field server";
      return this.close();
    }
    for (const message of messages) {
      if (this.closed) return;
      if (message.type === "ok" || message.type === "error") this.settle(message);
      this.onMessage(message);
    }
  }

  private settle(reply: Reply): void {
    // The server could not read a frame. Ours are well formed, so the largest most likely broke a limit.
    const id = reply.id ?? [...this.waiting].sort(([, a], [, b]) => b.size - a.size)[0]?.[0] ?? 0;
    const call = this.waiting.get(id);
    this.waiting.delete(id);
    if (reply.type === "ok") call?.resolve(reply as never);
    else call?.reject(new ClientError(reply.code, reply.message));
  }
}
