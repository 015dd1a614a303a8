import type { ErrorCode } from "./errors.js";
import type { Departure, GameEvent, RoomView } from "./view.js";

export const PROTOCOL_VERSION = 1;
export const CLOSE = { restart: 1012, deleted: 4001, banned: 4003 } as const;

export type Action = { type: string; [field: string]: unknown };
export type Settings = Record<string, unknown>;
export type Patch = [path: (string | number)[], value: unknown][];

export interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

/** How far the player has come against a game's AI. */
export interface Progress {
  beaten: string[];
  next: string;
  struggling: boolean;
  latest: string | null;
}

export interface GameInfo {
  game: string;
  title: string;
  description: string;
  settings: Schema;
  actions: Record<string, Schema>;
  levels: { level: string; description: string }[];
  queries: string[];
  cooperative: boolean;
  coach: boolean;
  quick_match: boolean;
  /** How many people a quick match gathers. */
  quick_match_seats?: number | null;
  version?: number;
  /** What each seat picks in the lobby, by `room.options`. */
  seat_options?: Schema | null;
  /** The address of the game's own page. */
  page?: string | null;
  older?: OlderVersion[];
}

/** An earlier version of a game, under which its running matches finish and its replays play. */
export interface OlderVersion {
  version: number;
  actions: Record<string, Schema>;
  page: string | null;
}

/** A bot that its author keeps online. `add_ai` takes its `level`. */
export interface OfferedBot {
  level: string;
  player: string;
  name: string;
}

export interface ListedRoom {
  room: string;
  game: string;
  settings: Settings;
  host: string;
  names: string[];
  /** The places in `names` of those that are bots. */
  bots?: number[];
  free: number;
  watchers: number;
  status: "lobby" | "match" | "finished";
}

/** A room in which the player has a seat. */
export interface OwnRoom extends ListedRoom {
  your_move: boolean;
  playing: boolean;
  deadline: number | null;
  claimable_at: number | null;
  rematch_offered: boolean;
}

export interface RoomPage {
  rooms: ListedRoom[];
  next: unknown;
}

/** The player's place in a quick match queue. Both fields are null if they have none. */
export interface Search {
  game: string | null;
  since: number | null;
}

export interface Summary {
  replay: string | null;
  game: string;
  settings: Settings;
  seats: { player: string; name: string; ai: string | null; bot: boolean }[];
  started: number;
  ended: number;
  winners: number[];
  reason: string;
  rated: boolean;
  aborted: boolean;
  departures: (Departure | null)[];
  places?: number[] | null;
  scores?: number[] | null;
}

export interface PastMatch extends Summary {
  seat: number;
  rating_change: number | null;
}

export interface Rating {
  rating: number;
  matches: number;
  rank: number | null;
  provisional: boolean;
}

export interface ChatLine {
  player: string;
  name: string;
  text: string;
  at: number;
  /** Null for a watcher. An older release stored none. */
  seat?: number | null;
  bot?: boolean;
}

export interface Hello {
  player: string;
  name: string;
  token: string;
  now: number;
  build: string;
  chat: boolean;
  /** `title` is null unless the operator has named the site. */
  site?: { title: string | null; guests: boolean; accounts: boolean };
  /** For a player who has signed in, the `sub` of their account. */
  user?: string | null;
  /** Whether the name comes from the account, so that `rename` is refused. */
  fixed_name?: boolean;
}

export interface Recording {
  summary: Summary;
  frames: Uint8Array;
}

export interface Step {
  phase: string[];
  phase_id: unknown;
  deadline: number | null;
}

interface Commit extends Step {
  room: string;
  seq: number;
  commit: unknown;
}

export type State = Commit & { type: "state"; view: RoomView };
export type Update = Commit & { type: "update"; events: GameEvent[]; patch: Patch };

export type Push =
  | State
  | Update
  | { type: "left"; room: string; reason: string }
  | ({ type: "rooms" } & RoomPage)
  | { type: "my_rooms"; rooms: OwnRoom[] }
  | { type: "matched"; room: string; game: string }
  | ({ type: "search" } & Search)
  | { type: "search_stopped"; game: string; reason: "cancelled" | "match" }
  | { type: "seated" }
  | { type: "renamed"; name: string };

export type Reply = { type: "ok"; id: number } | { type: "error"; id: number | null; code: ErrorCode; message: string };

export type Message = Reply | Push;

type None = Record<string, never>;
type InRoom = { room: string };
type OfGame = { game: string };
type OfReplay = { replay: string };

/** For each request, its fields and what its `ok` carries. */
export interface Requests {
  hello: [
    { version: number; name?: string; token?: string; transfer?: string; jwt?: string; bot?: boolean; lean?: boolean },
    Hello,
  ];
  ping: [None, { now: number }];
  games: [{ game?: string }, { games: GameInfo[] }];
  bots: [OfGame, { bots: OfferedBot[] }];
  offer_bot: [OfGame & { rooms: number }, { level: string; rooms: string[] }];
  rooms: [{ game?: string; after?: unknown }, RoomPage];
  follow_rooms: [{ game?: string }, RoomPage];
  unfollow_rooms: [None, None];
  create: [OfGame & { settings?: Settings; private?: boolean; key?: string }, InRoom];
  join: [InRoom & { watch?: boolean; since?: number; commit?: unknown }, InRoom & { seat: number | null }];
  look: [InRoom, State];
  act: [InRoom & { action: Action; phase_id?: unknown; key?: string }, { seq: number }];
  leave: [InRoom, None];
  detach: [InRoom, None];
  log: [InRoom & { count?: number }, { updates: Update[] }];
  chat_log: [InRoom, { chat: ChatLine[] }];
  query: [(InRoom | OfGame) & { name: string; args?: object }, { answer: unknown }];
  rename: [{ name: string }, { name: string }];
  profile: [None, { player: string; name: string; ratings: Record<string, Rating>; levels?: Record<string, Progress> }];
  transfer: [None, { code: string; expires: number }];
  sign_out: [None, None];
  delete_me: [None, None];
  my_rooms: [None, { rooms: OwnRoom[] }];
  follow_my_rooms: [None, { rooms: OwnRoom[] }];
  unfollow_my_rooms: [None, None];
  history: [{ after?: unknown }, { matches: PastMatch[]; next: unknown }];
  leaderboard: [OfGame, { players: (Rating & { player: string; name: string })[] }];
  quick_match: [OfGame, None];
  cancel_quick_match: [{ everywhere?: boolean }, None];
  follow_search: [None, Search];
  replay: [OfReplay, Recording];
  replay_file: [OfReplay, { file: string }];
  open_replay: [{ part: Uint8Array; more?: boolean; first?: boolean; copy?: boolean }, Recording & { copy?: string }];
  analyse: [OfReplay, { done: number; total: number; analysis: unknown }];
}

export type FieldsOf<Type extends keyof Requests> = Requests[Type][0];
export type AnswerTo<Type extends keyof Requests> = Requests[Type][1];

/** Makes a request safe to send again. `randomUUID` would need HTTPS. */
export function newKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("-");
}
