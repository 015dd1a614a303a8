export { Client, connect, type Status } from "./client.js";
export { ClientError, type ErrorCode } from "./errors.js";
export type { ActionOf, EventOf, GameTypes, RoomAction, RoomEvent } from "./game.js";
export type { ClientOptions } from "./link.js";
export { applyPatch } from "./patch.js";
export type { Action, AnswerTo, FieldsOf, GameInfo, Message, Patch, Requests, Summary } from "./protocol.js";
export { Room, type Sight, type ViewOf } from "./room.js";
export type { GameEvent, Outcome, RoomView, Seat } from "./view.js";
