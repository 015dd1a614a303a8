// The types by which a program says which game it plays, and what every room adds to them.
import type { Action, Settings } from "./protocol.js";
import type { GameEvent } from "./view.js";

/** `sporefield schema` describes all of these but `match`, which is the game's part of the view. */
export interface GameTypes {
  settings?: object;
  seat_options?: object | null;
  action?: { type: string };
  event?: { kind: string };
  match?: unknown;
}

type Part<Game, Name extends keyof GameTypes, Otherwise> = GameTypes extends Game
  ? Otherwise
  : Name extends keyof Game
    ? NonNullable<Game[Name]>
    : Otherwise;

export type SettingsOf<Game> = Part<Game, "settings", Settings>;
export type OptionsOf<Game> = Part<Game, "seat_options", Record<string, unknown>>;
export type MatchOf<Game> = Part<Game, "match", Record<string, unknown>>;
export type ActionOf<Game> = Part<Game, "action", Action> | RoomAction<Game>;
export type EventOf<Game> = Part<Game, "event", GameEvent> | RoomEvent<Game>;

export type RoomAction<Game = GameTypes> =
  | { type: "configure"; settings: Partial<SettingsOf<Game>> }
  | { type: "add_ai"; level: string }
  | { type: "remove_ai"; seat: number }
  | { type: "kick"; player: string }
  | { type: "sit"; seat?: number | null }
  | { type: "stand" }
  | { type: "ready"; ready?: boolean }
  | { type: "start"; fit?: boolean }
  | { type: "resign" }
  | { type: "autoplay"; level: string | null }
  | { type: "claim"; seat: number }
  | { type: "replace"; seat: number; level: string }
  | { type: "rematch"; rematch?: boolean }
  | { type: "to_lobby" }
  | { type: "chat"; text: string }
  | { type: "room.here" }
  | { type: "room.options"; options: Partial<OptionsOf<Game>>; seat?: number };

export type RoomEvent<Game = GameTypes> =
  | { kind: "joined"; player: string; name: string; seat: number | null }
  | { kind: "left"; player: string; name: string; seat: number | null; reason: "left" | "kicked" | "away" }
  | { kind: "host_changed"; player: string; name: string }
  | { kind: "room.configured"; settings: Partial<SettingsOf<Game>> }
  | { kind: "room.fallback"; seat: number; level: string; instead_of: string }
  | { kind: "room.unseated"; player: string; name: string }
  | { kind: "match_start" }
  | { kind: "resigned"; seat: number }
  | { kind: "paused"; milliseconds: number; seat?: number }
  | { kind: "halted"; message: string }
  | { kind: "chat"; player: string; name: string; text: string; at: number; seat: number | null; bot?: boolean }
  | { kind: "match_end"; winner: number | null; winners: number[]; reason: string };
