import { Feed, seatOf } from "../../../client_js/src/feed";
import { identity, rememberRoom } from "../state/identity";
import { connection } from "./connection";
import { type Action, newKey, type Refusal } from "./protocol";
import type { Moment } from "./view";

export { roomCodeIn } from "../../../client_js/src/address";
export type { Ending } from "../../../client_js/src/view";

export function seatIn(moment: Moment | null): number | null {
  return seatOf(identity.value.player, moment);
}

/** This tab's presence in one room. */
export class Room extends Feed {
  constructor(code: string, watch: boolean) {
    super(connection, code, watch);
    this.join();
  }

  async act(action: Action, phaseId?: unknown, key = newKey()): Promise<void> {
    await connection.request("act", { room: this.code, action, phase_id: phaseId ?? undefined, key });
  }

  /** Whether the server is serving the room now, and has not put this deadline off. It also takes the time anew. */
  async confirmDeadline(deadline: number): Promise<boolean> {
    connection.askTime();
    const state = await connection.request("look", { room: this.code }).catch(() => null);
    return state?.deadline === deadline;
  }

  protected override joined(): void {
    rememberRoom(this.code);
  }

  protected override refused(refusal: Refusal): void {
    if (refusal.code === "room_full" && !this.watch) {
      this.watch = true;
      this.join();
    } else {
      super.refused(refusal);
    }
  }
}

let current: Room | null = null;

/** A tab is in one room at a time, so entering one detaches from the last. */
export function enterRoom(code: string, watch = false): Room {
  if (current?.code === code && !current.ending.value) return current;
  current?.detach();
  current = new Room(code, watch);
  return current;
}

export function exitRoom(room: Room): void {
  room.detach();
  if (current === room) current = null;
}
