import type { ListedRoom } from "../net/protocol";
import { Button } from "../ui/Button";
import { isolated } from "../ui/Name";
import { Pending } from "../ui/Pending";
import { RoomRow } from "./RoomRow";
import { usePublicRooms } from "./usePublicRooms";

const isOpen = (room: ListedRoom) => room.status === "lobby" && room.free > 0;

/** Public rooms, those with a free seat first, apart from the player's own. */
export function RoomList({ except }: { except: string[] }) {
  const { rooms: all, error, showMore } = usePublicRooms();
  const rooms = all?.filter((room) => !except.includes(room.room)).sort((a, b) => +isOpen(b) - +isOpen(a));
  return (
    <section class="panel stack" aria-labelledby="rooms-title">
      <h2 id="rooms-title">Rooms</h2>
      {!rooms && <Pending error={error} />}
      {rooms?.length === 0 && <p class="empty">No rooms are open. Create one, and others will see it here.</p>}
      {!!rooms?.length && (
        <ul class="plain">
          {rooms.map((room) => {
            const [verb, query, kind] = isOpen(room) ? ["Join", "", "primary"] : ["Watch", "?watch", ""];
            const label = `${verb} ${isolated(room.host)}’s room`;
            return (
              <RoomRow key={room.room} room={room}>
                <a class={`button small ${kind}`} href={`/r/${room.room}${query}`} aria-label={label}>
                  {verb}
                </a>
              </RoomRow>
            );
          })}
        </ul>
      )}
      {showMore && <Button onClick={showMore}>More rooms</Button>}
    </section>
  );
}
