import { standInLevel } from "../../player/ladder";
import { leaveRoom } from "../../player/seat";
import { Button } from "../../ui/Button";
import { confirmed } from "../../ui/Dialog";
import type { Here } from "../common/context";

export function MatchMenu({ here }: { here: Here }) {
  const { room, view, info, mine, running } = here;
  const playing = running && mine !== null && !mine.resigned && !mine.eliminated;
  const level = standInLevel(info);
  const resign = async () => {
    const text = view.rated
      ? "It counts as a loss for your rating. Before your first move, it aborts the match instead."
      : "You cannot come back into this match.";
    if (await confirmed({ title: "Resign?", text, verb: "Resign" })) await room.act({ type: "resign" });
  };
  return (
    <div class="row match-menu">
      {playing ? (
        <Button kind="small" onClick={resign}>
          Resign
        </Button>
      ) : (
        <Button kind="small" onClick={() => leaveRoom(room.code, false)}>
          Leave room
        </Button>
      )}
      {playing && level && !view.rated && !mine.autoplay && (
        <Button kind="small quiet" onClick={() => room.act({ type: "autoplay", level })}>
          Autoplay
        </Button>
      )}
      {playing && mine.claimable_at && view.waiting.includes(here.seat ?? -1) && (
        <Button kind="small primary" onClick={() => room.act({ type: "room.here" })}>
          I’m here
        </Button>
      )}
      <span class="grow" />
      {!mine && <span class="badge">You are watching</span>}
      {view.rated && <span class="badge good">Rated</span>}
    </div>
  );
}
