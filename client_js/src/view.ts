// A room as the server shows it to one viewer.

/** How a seat dropped out of a match. */
export type Departure = "resigned" | "time" | "left" | "claimed";

export interface Seat<Options = Record<string, unknown>> {
  player: string;
  name: string;
  ai: string | null;
  online: boolean;
  ready: boolean;
  bot: boolean;
  autoplay: boolean;
  resigned: boolean;
  rematch: boolean;
  claimable_at: number | null;
  departure: Departure | null;
  /** A bot that the host has seated like a level. */
  served?: boolean;
  /** Out of the match without having resigned. The seat may still win. */
  eliminated?: boolean;
  /** What the seat picked in the lobby. Null in a game that has no seat options. */
  options?: Options | null;
}

export interface Outcome {
  winner: number | null;
  winners: number[];
  reason: string;
  names: string[];
  /** Who played each seat. `seats` may have changed since. */
  players: string[];
  aborted: boolean;
  departures: (Departure | null)[];
  /** The seats that bots played. */
  bots?: number[];
  /** One for each seat, if the game gave them. Place 1 is first. */
  places?: number[] | null;
  scores?: number[] | null;
  replay: string | null;
}

export interface RoomView<Match = unknown, Settings = Record<string, unknown>, Options = Record<string, unknown>> {
  game: string;
  /** The game's version in the running or last match. */
  version?: number | null;
  host: string;
  /** When an absent or idle host gives way. */
  host_until: number | null;
  settings: Settings;
  seats: (Seat<Options> | null)[];
  watchers: number;
  audience: { player: string; name: string; bot?: boolean }[];
  private: boolean;
  /** A site's back end has set the room up: its seats are fixed, it has no host, and it starts by itself. */
  reserved?: boolean;
  rated: boolean;
  waiting: number[];
  /** `waiting` names only the viewer, and only if it is their move. */
  secret_waiting?: boolean;
  actions: string[];
  outcome: Outcome | null;
  match: Match | null;
  /** Why nothing but chat and leaving works, if the game has failed. */
  halted?: string | null;
}

export interface GameEvent {
  kind: string;
  [field: string]: unknown;
}

/** A room, or a replay, after one commit. Moments never change: a patch copies what it touches. */
export interface Moment<Match = unknown, Settings = Record<string, unknown>> {
  /** Rises by 1 a commit. In a replay it is the frame's index. */
  seq: number;
  phase: string[];
  phaseId: unknown;
  deadline: number | null;
  events: GameEvent[];
  view: RoomView<Match, Settings>;
}

/** Why no more updates will come: a `left` message's reason, or a refusal's code and words. */
export interface Ending {
  reason: string;
  message?: string;
}
