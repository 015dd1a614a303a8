import { useLayoutEffect, useRef } from "preact/hooks";
import { seatIn } from "../net/room";
import type { Moment } from "../net/view";
import { toastForNow } from "../ui/notices";

function prospectOf(moment: Moment): "seated" | "free" | "full" {
  if (seatIn(moment) !== null) return "seated";
  return moment.phase[0] !== "match" && !moment.view.reserved && moment.view.seats.includes(null) ? "free" : "full";
}

/** Tells someone who came to play that there was no seat for them, and later that there is one. */
export function useSeatNews(moment: Moment | null, wantsSeat: boolean): void {
  const stage = useRef<"arriving" | "waiting" | "settled">(wantsSeat ? "arriving" : "settled");
  const prospect = moment && prospectOf(moment);
  useLayoutEffect(() => {
    if (!prospect || stage.current === "settled") return;
    const arriving = stage.current === "arriving";
    stage.current = prospect === "seated" ? "settled" : "waiting";
    if (prospect === "seated") return;
    if (arriving)
      return toastForNow(
        `Every seat is ${moment?.view.reserved ? "reserved" : "taken"}, so you have joined as a watcher.`,
      );
    if (prospect === "free") return toastForNow("A seat is free now. Take it if you want to play.");
  }, [prospect]);
}
