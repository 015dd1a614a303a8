import { connection } from "../net/connection";
import { Following } from "../net/following";
import type { ListedRoom, OwnRoom } from "../net/protocol";
import { roomCodeIn } from "../net/room";
import { Observable } from "../state/observable";
import { address, navigate } from "../tab/router";
import { peek } from "../ui/notices";

/** The rooms in which the player has a seat. They are followed on every screen, because their clocks run on. */
export const myRooms = new Observable<OwnRoom[] | null>(null);

let lastElsewhere: OwnRoom[] = [];

/** When the player could lose a turn or their seat in this room, if a clock is running there. */
export function clockOf(room: OwnRoom): number | null {
  return room.playing ? (room.deadline ?? room.claimable_at) : null;
}

/** Only a room with reserved seats has no host. */
export const awaitsItsPlayers = (room: ListedRoom) => room.status === "lobby" && !room.host;

const inRoom = () => /^\/r\//i.test(address.value.pathname);

/** Those that this tab is not showing. */
export function elsewhere(rooms: OwnRoom[]): OwnRoom[] {
  return inRoom() ? rooms.filter(({ room }) => room !== roomCodeIn(address.value.pathname)) : rooms;
}

function reportChanges(rooms: OwnRoom[]): void {
  for (const now of rooms) {
    const before = lastElsewhere.find(({ room }) => room === now.room);
    const open = () => navigate(`/r/${now.room}`);
    if (before && !before.rematch_offered && now.rematch_offered) peek("You are offered a rematch. See it", open);
    else if (before?.playing && !now.playing) peek("A match ended without you. See how", open);
  }
  lastElsewhere = rooms;
}

/** A tab that shows the player's only room hears of it anyway. A hidden one must still call them to a move. */
function wanted(): boolean {
  const others = elsewhere(myRooms.value ?? []);
  if (document.hidden) return others.some((room) => room.playing);
  return others.length > 0 || !inRoom();
}

const following = new Following("my_rooms", {
  wanted,
  receive({ rooms }) {
    reportChanges(elsewhere(rooms));
    myRooms.set(rooms);
    following.review();
  },
});

export function refreshMyRooms(): void {
  following.refresh();
}

export function followMyRooms(): void {
  const catchUp = () => wanted() || following.refresh();
  connection.greeting.subscribe(catchUp);
  address.subscribe(refreshMyRooms);
  // A search that ends may have become a match in another tab.
  connection.pushes.subscribe((push) => push.type === "search" && push.game === null && catchUp());
  document.addEventListener("visibilitychange", () => document.hidden || catchUp());
  addEventListener("focus", catchUp);
}
