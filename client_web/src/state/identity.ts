import { Stored } from "./stored";

const REMEMBERED_ROOMS = 30;

export const identity = new Stored("identity", {
  token: "",
  player: "",
  name: "",
  /** False while the name is one that the server made up. */
  named: false,
  /** Rooms entered under a made-up name, so that a reload does not stop to ask for one. */
  rooms: [] as string[],
});

export function rememberRoom(room: string): void {
  const { named, rooms } = identity.value;
  if (!named && !rooms.includes(room)) identity.change({ rooms: [room, ...rooms].slice(0, REMEMBERED_ROOMS) });
}
