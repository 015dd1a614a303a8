import { Stored } from "./stored";

const REMEMBERED_ROOMS = 30;

const NOBODY = {
  token: "",
  player: "",
  name: "",
  /** False while the name is one that the server made up. */
  named: false,
  /** Rooms entered under a made-up name, so that a reload does not stop to ask for one. */
  rooms: [] as string[],
  /** The `sub` of the account that is signed in, or "" for a guest. */
  user: "",
  /** Whether the name comes from the account, and cannot be changed here. */
  fixedName: false,
};

export const identity = new Stored("identity", NOBODY);

/** The guest that this browser was before someone signed in, who comes back when they sign out. */
export const formerGuest = new Stored("guest", NOBODY);

export function rememberRoom(room: string): void {
  const { named, rooms } = identity.value;
  if (!named && !rooms.includes(room)) identity.change({ rooms: [room, ...rooms].slice(0, REMEMBERED_ROOMS) });
}
