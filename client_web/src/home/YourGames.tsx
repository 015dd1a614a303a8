import { useState } from "preact/hooks";
import type { OwnRoom } from "../net/protocol";
import { awaitsItsPlayers, clockOf, refreshMyRooms } from "../player/rooms";
import { leaveRoom } from "../player/seat";
import { Button } from "../ui/Button";
import { Countdown } from "../ui/Countdown";
import { Icon } from "../ui/Icon";
import { RoomRow } from "./RoomRow";

/** A few, so that old results do not push the public rooms down the page. */
const FINISHED_SHOWN = 2;

function callOf(room: OwnRoom): string | null {
  if (awaitsItsPlayers(room)) return "Join";
  return room.your_move ? "Your move" : room.rematch_offered ? "Rematch offered" : null;
}

export function YourGames({ rooms }: { rooms: OwnRoom[] }) {
  const [all, showAll] = useState(false);
  const calling = rooms.filter(callOf);
  const quiet = rooms.filter((room) => !callOf(room));
  const finished = quiet.filter((room) => room.status === "finished");
  const shown = [
    ...calling,
    ...quiet.filter((room) => room.status !== "finished"),
    ...(all ? finished : finished.slice(0, FINISHED_SHOWN)),
  ];
  return (
    <section class="panel stack" aria-labelledby="yours-title">
      <h2 id="yours-title">Your games</h2>
      <ul class="plain">
        {shown.map((room) => (
          <OwnRow key={room.room} room={room} />
        ))}
      </ul>
      {shown.length < rooms.length && (
        <Button kind="link small" onClick={() => showAll(true)}>
          {rooms.length - shown.length} more finished
        </Button>
      )}
    </section>
  );
}

function OwnRow({ room }: { room: OwnRoom }) {
  const [call, clock] = [callOf(room), clockOf(room)];
  return (
    <RoomRow room={room} brief>
      <a class={call ? "button small primary" : "button small"} href={`/r/${room.room}`}>
        {call ?? "Open"} {clock !== null && <Countdown until={clock} />}
      </a>
      {!awaitsItsPlayers(room) && (
        <Button
          kind="quiet icon"
          label={`Leave room ${room.room}`}
          onClick={() => leaveRoom(room.room, room.playing).then(refreshMyRooms)}
        >
          <Icon name="close" />
        </Button>
      )}
    </RoomRow>
  );
}
