import type { ComponentChildren } from "preact";
import { useGame } from "../net/catalog";
import type { ListedRoom } from "../net/protocol";
import { awaitsItsPlayers } from "../player/rooms";
import { summarise } from "../schema/SettingsList";
import { Names } from "../ui/Name";
import { SeatMark } from "../ui/SeatMark";
import { counted } from "../ui/words";

function standing(room: ListedRoom): string {
  const { status, free } = room;
  if ("halted" in room && room.halted) return "Stopped by a fault";
  if (status === "match") return "Playing";
  if (status === "finished") return "Finished";
  if (awaitsItsPlayers(room)) return "Waiting for its players";
  return free ? `${counted(free, "seat")} free` : "About to start";
}

interface Props {
  room: ListedRoom;
  /** Without the settings, which its own players know. */
  brief?: boolean;
  children: ComponentChildren;
}

export function RoomRow({ room, brief, children }: Props) {
  const info = useGame(room.game);
  const watchers = room.watchers ? `${room.watchers} watching` : "";
  const settings = info && !brief ? summarise(info.settings, room.settings) : "";
  const facts = [info?.title ?? room.game, standing(room), watchers, settings];
  return (
    <li class={brief ? "list-row brief" : "list-row"} data-room={room.room}>
      <span class="cluster" aria-hidden="true">
        {room.names.slice(0, 4).map((_, seat) => (
          <SeatMark key={seat} seat={seat} />
        ))}
        {Array.from({ length: Math.min(room.free, 4 - room.names.length) }, (_, index) => (
          <i key={`free-${index}`} class="free-mark" />
        ))}
      </span>
      <div class="grow">
        <p class="names">
          <Names
            names={room.names.length ? room.names : [room.host]}
            bots={room.bots}
            between={room.names.length > 2 ? ", " : info?.cooperative ? " & " : " vs "}
          />
        </p>
        <p class="muted small">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      {children}
    </li>
  );
}
