import { useEffect, useState } from "preact/hooks";
import type { GameEvent } from "../../contract";
import { site } from "../../preact";
import type { SporeLink } from "./wire";

/** Whether the seat's clock ran out in the last turn that these events reveal. Undefined if they say nothing. */
function ranOut(events: GameEvent[], seat: number): boolean | undefined {
  const isBoundary = ({ kind }: GameEvent) => kind === "reveal" || kind === "match_start";
  const last = events.findLastIndex(isBoundary);
  if (last < 0) return undefined;
  const before = events.slice(0, last);
  const turn = before.slice(before.findLastIndex(isBoundary) + 1);
  return events[last]?.kind === "reveal" && turn.some((event) => event.kind === "timed_out" && event.seat === seat);
}

/** Whether the viewer loses on time if the clock runs out again. `seat` is null for one who has no clock. */
export function useLate(link: SporeLink, seat: number | null): boolean {
  const [late, setLate] = useState(false);
  useEffect(() => {
    if (seat === null) return setLate(false);
    let heard = 0;
    const recall = async () => {
      const asked = ++heard;
      const past = await link.pastEvents().catch(() => []);
      if (heard === asked) setLate(ranOut(past, seat) ?? false);
    };
    recall();
    return link.subscribe((now, before) => {
      if (!before) return void recall();
      const result = ranOut(now.events, seat);
      if (result === undefined) return;
      heard++;
      setLate(result);
      if (result && !now.view.outcome && !now.view.seats[seat]?.resigned)
        site.toast("Your time ran out, so you passed.");
    });
  }, [link, seat]);
  return late;
}
