import { useEffect, useState } from "preact/hooks";
import { useGame } from "../net/catalog";
import { connection } from "../net/connection";
import type { PastMatch } from "../net/protocol";
import { useRequest } from "../net/useRequest";
import { myRooms } from "../player/rooms";
import { useValue } from "../state/observable";
import { Button } from "../ui/Button";
import { Names } from "../ui/Name";
import { Pending } from "../ui/Pending";
import { departuresText, endingOf, fate, placingText } from "../ui/result";
import { dateAndTime, signed } from "../ui/words";

const REREAD_AT_MS = [500, 2000, 6000];

/** A match is filed a moment after it ends. This changes whenever one may have been filed since. */
function useFilings(wanted: boolean): number {
  const [count, setCount] = useState(0);
  const finished = useValue(myRooms)
    ?.flatMap(({ room, status }) => (status === "finished" ? room : []))
    .join();
  useEffect(() => {
    const timers = finished && wanted ? REREAD_AT_MS.map((ms) => setTimeout(setCount, ms, (n: number) => n + 1)) : [];
    return () => timers.forEach(clearTimeout);
  }, [finished, wanted]);
  return count;
}

export function History() {
  const [older, setOlder] = useState<{ matches: PastMatch[]; next: unknown } | null>(null);
  // Older pages carry on from the first as it was.
  const first = useRequest(() => connection.request("history", {}), [useFilings(older === null)]);
  const matches = [...(first.value?.matches ?? []), ...(older?.matches ?? [])];
  const next = (older ?? first.value)?.next ?? null;
  const more = async () => {
    const page = await connection.request("history", { after: next });
    setOlder({ matches: [...(older?.matches ?? []), ...page.matches], next: page.next });
  };
  return (
    <section class="panel stack" aria-labelledby="history-title">
      <div class="row spread">
        <h2 id="history-title">History</h2>
        <a class="small" href="/replay">
          Open a replay file
        </a>
      </div>
      {!first.value && <Pending error={first.error} />}
      {first.value && !matches.length && <p class="empty">Your finished matches will be here, each with its replay.</p>}
      {matches.length > 0 && (
        <ul class="plain">
          {matches.map((match) => (
            <Past key={`${match.replay} ${match.ended}`} match={match} />
          ))}
        </ul>
      )}
      {next !== null && <Button onClick={more}>Older matches</Button>}
    </section>
  );
}

function Past({ match }: { match: PastMatch }) {
  const info = useGame(match.game);
  const ending = endingOf(match);
  const others = ending.names.filter((_, seat) => seat !== match.seat);
  const bots = match.seats.filter((_, seat) => seat !== match.seat).flatMap(({ bot }, place) => (bot ? place : []));
  const result = fate(ending, match.seat, info?.cooperative ?? false);
  const placing = placingText(ending, match.seat);
  const departures = departuresText(ending, match.seat);
  return (
    <li class="list-row history-row">
      <span class={`outcome ${result.toLowerCase()}`}>{result}</span>
      <div class="grow">
        <p class="names">
          {others.length ? (info?.cooperative ? "with " : "vs ") : "Alone"}
          <Names names={others} bots={bots} />
        </p>
        <p class="muted small">
          {info?.title ?? match.game} · {dateAndTime(match.ended)}
        </p>
        {placing && <p class="small">{placing}</p>}
        {departures && <p class="small">{departures}</p>}
        {match.rating_change !== null && <p class="small">Rating {signed(match.rating_change)}</p>}
      </div>
      {match.replay && (
        <a class="button small" href={`/replay/${match.replay}`}>
          Replay
        </a>
      )}
    </li>
  );
}
