import { useEffect } from "preact/hooks";
import type { Seat } from "../../net/view";
import { standInLevel } from "../../player/ladder";
import { Button } from "../../ui/Button";
import { isolated, Name } from "../../ui/Name";
import { announce } from "../../ui/notices";
import { useCountdown } from "../../ui/useCountdown";
import { minutesAndSeconds } from "../../ui/words";
import type { Here } from "../common/context";

/** What can be done about players who have gone from, or are idle in, a match without a clock. */
export function Absences({ here }: { here: Here }) {
  const { view, seat, mine, room } = here;
  if (!mine || mine.resigned) return null;
  if (mine.autoplay && !mine.eliminated) {
    return (
      <div class="panel row spread">
        <p>The AI is playing for you.</p>
        <Button kind="primary small" onClick={() => room.act({ type: "autoplay", level: null })}>
          Take over
        </Button>
      </div>
    );
  }
  return (
    <>
      {/* In a secret phase everyone is timed alike, so a player with no move to make must be able to answer. */}
      {mine.claimable_at && !view.waiting.includes(seat ?? -1) && (
        <div class="panel row spread">
          <p>Are you still there?</p>
          <Button kind="primary small" onClick={() => room.act({ type: "room.here" })}>
            I’m here
          </Button>
        </div>
      )}
      {view.seats.map(
        (other, index) =>
          other?.claimable_at &&
          index !== seat && <Absence key={index} here={here} seat={index} sitter={other} at={other.claimable_at} />,
      )}
    </>
  );
}

function Absence({ here, seat, sitter, at }: { here: Here; seat: number; sitter: Seat; at: number }) {
  const { name, online } = sitter;
  const { view, info, room } = here;
  const seconds = useCountdown(at);
  const due = seconds <= 0;
  const playing = view.seats.filter((other) => other && !other.resigned && !other.eliminated);
  const lastRival = !info.cooperative && !here.mine?.eliminated && playing.length === 2;
  const level = standInLevel(info);
  const state = online ? "is idle" : due ? "has not come back" : "is offline";
  useEffect(() => announce(`${isolated(name)} ${state}.`), [name, state]);
  // An idle player's time runs beside their name.
  if (online && !due) return null;
  return (
    <div class="panel stack absence">
      <p>
        <Name>{name}</Name> {state}.{!due && " You can go on without them in "}
        {!due && <span class="digits">{minutesAndSeconds(seconds)}.</span>}
      </p>
      {due && (
        <div class="row">
          <Button kind="primary small" onClick={() => room.act({ type: "claim", seat })}>
            {lastRival ? "Claim the win" : "Go on without them"}
          </Button>
          {level && !view.rated && (
            <Button kind="small" onClick={() => room.act({ type: "replace", seat, level })}>
              Let the AI play for them
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
