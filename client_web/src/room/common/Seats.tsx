import type { Seat } from "../../games/contract";
import { Levels } from "../../player/Levels";
import { useProgress } from "../../player/ladder";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { isolated, PlayerName } from "../../ui/Name";
import { isPerson } from "../../ui/people";
import { SeatMark } from "../../ui/SeatMark";
import { AddBot } from "./AddBot";
import type { Here } from "./context";
import { OwnOptions, PickForAi, Picks } from "./SeatOptions";
import { Kick, Watchers } from "./Watchers";

/** Who sits where and who watches, with the controls for changing that between matches. */
export function Seats({ here }: { here: Here }) {
  const { view } = here;
  return (
    <>
      <OwnOptions here={here} />
      <ul class="plain seat-list" aria-label="Seats">
        {view.seats.map((sitter, index) => (
          <li key={index} class={sitter ? "list-row" : "list-row free"}>
            <SeatMark seat={index} />
            {sitter ? <Taken here={here} sitter={sitter} index={index} /> : <Free here={here} index={index} />}
          </li>
        ))}
      </ul>
      {view.watchers > 0 && (
        <div class="audience small">
          <span class="muted">
            <Icon name="eye" /> {view.watchers} watching
          </span>
          <Watchers here={here} />
        </div>
      )}
    </>
  );
}

function Taken({ here, sitter, index }: { here: Here; sitter: Seat; index: number }) {
  const { view, room, seat, isHost, moment } = here;
  const hosts = sitter.player === view.host;
  const inLobby = moment.phase[0] === "lobby";
  const person = !sitter.served && isPerson(sitter as Seat | null);
  return (
    <>
      <div class="grow row">
        <PlayerName player={sitter} />
        {index === seat && <span class="muted small">You</span>}
        {hosts && <span class="badge">Host</span>}
        {!sitter.online && <span class="badge warn">{view.reserved && inLobby ? "Not here yet" : "Offline"}</span>}
        {person && !hosts && inLobby && !view.reserved && (
          <span class={sitter.ready ? "badge good" : "badge"}>{sitter.ready ? "Ready" : "Not ready"}</span>
        )}
        <Picks here={here} sitter={sitter} />
      </div>
      {!person && isHost && <PickForAi key={sitter.player} here={here} sitter={sitter} seat={index} />}
      {index === seat && !view.reserved && (
        <Button kind="small quiet" onClick={() => room.act({ type: "stand" })}>
          Stand up
        </Button>
      )}
      {person && isHost && <Kick room={room} player={sitter.player} name={sitter.name} />}
      {!person && isHost && (
        <Button
          kind="quiet icon"
          label={`Remove ${sitter.served ? isolated(sitter.name) : sitter.name}`}
          onClick={() => room.act({ type: "remove_ai", seat: index })}
        >
          <Icon name="close" />
        </Button>
      )}
    </>
  );
}

function Free({ here, index }: { here: Here; index: number }) {
  const { view, info, room, seat, isHost } = here;
  if (view.reserved) return <span class="muted">Its player has left</span>;
  const takesNextAi = isHost && view.seats.indexOf(null) === index;
  return (
    <div class="grow row">
      <span class="grow muted nowrap">Free seat</span>
      <Button
        kind={seat === null ? "small primary" : "small quiet"}
        onClick={() => room.act({ type: "sit", seat: index })}
      >
        Sit here
      </Button>
      {takesNextAi && info.levels.length > 0 && <AddAi here={here} />}
      {takesNextAi && <AddBot here={here} />}
    </div>
  );
}

function AddAi({ here: { info, room } }: { here: Here }) {
  return (
    <div class="row add-ai">
      <span class="muted small">Add an AI:</span>
      <Levels
        info={info}
        progress={useProgress(info.game)}
        label={(level) => `Add ${level} AI`}
        onPick={(level) => room.act({ type: "add_ai", level })}
      />
    </div>
  );
}
