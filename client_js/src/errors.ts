/** The server's codes, and then the client's own. A later server may add more. */
export type ErrorCode =
  | "bad_request"
  | "not_found"
  | "forbidden"
  | "room_full"
  | "stale_phase"
  | "illegal_action"
  | "rate_limited"
  | "unavailable"
  | "bad_address"
  | "unreachable"
  | "left"
  | "closed";

/** A refusal. `message` is in words for a player. After `unavailable`, the outcome is unknown. */
export class ClientError extends Error {
  override name = "ClientError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

/** The socket closed before the reply came, so the outcome is unknown. */
export class Dropped extends Error {
  constructor() {
    super("The connection dropped. Please try again.");
  }
}

export function refusedAs(error: unknown, ...codes: ErrorCode[]): error is ClientError {
  return error instanceof ClientError && codes.includes(error.code);
}

export function noLongerIn(room: string, reason: string): ClientError {
  return new ClientError("left", `You are no longer in the room ${room}: ${reason}.`);
}
