import type { Moment, RoomView, Seat } from "../../games/contract";
import type { GamePage } from "../../games/page";
import type { GameInfo } from "../../net/protocol";
import type { Room } from "../../net/room";

/** A room as its viewer finds it now. Every part of the room's screen is drawn from one. */
export interface Here {
  room: Room;
  moment: Moment;
  /** With labels for names: see `ui/people.ts`. */
  view: RoomView;
  info: GameInfo;
  page: GamePage;
  seat: number | null;
  /** The viewer's own seat. */
  mine: Seat | null;
  /** The viewer's seat in the match on show. After the match they may sit elsewhere, or not have played it. */
  played: number | null;
  isHost: boolean;
  running: boolean;
}
