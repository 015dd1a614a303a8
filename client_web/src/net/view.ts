export type { Departure, GameEvent, Moment, Outcome, RoomView, Seat } from "../../../client_js/src/view";
