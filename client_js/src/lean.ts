import { decode } from "@msgpack/msgpack";
import type { Message } from "./protocol.js";

/** An older browser plays with the ordinary form. */
export const CAN_INFLATE = "DecompressionStream" in globalThis;

/** The value in zlib-compressed MessagePack. */
export async function inflate(compressed: Uint8Array): Promise<unknown> {
  const stream = (new Response(compressed as BodyInit).body as ReadableStream).pipeThrough(
    new DecompressionStream("deflate"),
  );
  return decode(await new Response(stream).arrayBuffer());
}

/** The ordinary message for one item of a frame, lean or not. */
export async function expand(item: unknown): Promise<Message> {
  const message = item instanceof Uint8Array ? await inflate(item) : item;
  if (!message || typeof message !== "object") throw new TypeError("That is no message.");
  if (!Array.isArray(message)) return message as Message;
  const [room, seq, commit, phase, phase_id, deadline, events, patch] = message;
  return { type: "update", room, seq, commit, phase, phase_id, deadline, events, patch };
}
