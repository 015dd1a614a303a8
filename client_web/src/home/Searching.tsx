import { connection } from "../net/connection";
import { leaveQueue, queue, seatsToFill, soughtFor } from "../player/queue";
import { useValue } from "../state/observable";
import { homeOf } from "../tab/site";
import { Button } from "../ui/Button";
import { Spores } from "../ui/Pending";
import { useCountdown } from "../ui/useCountdown";
import { minutesAndSeconds } from "../ui/words";
import { playAlone, playableAlone } from "./start";

function Waited({ since }: { since: number }) {
  return <span class="digits muted">{minutesAndSeconds(-useCountdown(since))}</span>;
}

export function Searching({ game, since }: { game: string; since: number }) {
  const online = useValue(connection.status) === "online";
  const seats = seatsToFill(game);
  const when = seats > 2 ? `${seats} players are waiting` : "someone comes";
  return (
    <div class="searching panel stack">
      <p class="row">
        <Spores />
        <strong role="status">{online ? `Looking for ${soughtFor(game)}…` : "Waiting for the connection…"}</strong>
        {online && <Waited since={since} />}
      </p>
      <p class="muted small">
        {online
          ? `You keep your place while you ${playableAlone(game) ? "play" : "look around"}, and are called when ${when}.`
          : "You are not in the queue. The search begins when the connection is back."}
      </p>
      <div class="row">
        {playableAlone(game) && (
          <Button kind="primary" onClick={() => playAlone(game)}>
            {homeOf(game)?.seats === 1 ? "Play alone meanwhile" : "Play the AI meanwhile"}
          </Button>
        )}
        <Button onClick={leaveQueue}>Cancel</Button>
      </div>
    </div>
  );
}

/** In the header, on every other screen. */
export function SearchingChip() {
  const online = useValue(connection.status) === "online";
  const sought = soughtFor(useValue(queue)?.game ?? "");
  return (
    <Button kind="small chip" label={`Stop looking for ${sought}`} onClick={leaveQueue}>
      <Spores />
      <span class="wide-only">{online ? `Looking for ${sought}` : "Search paused"}</span> ×
    </Button>
  );
}
