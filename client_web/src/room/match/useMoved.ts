import { useLayoutEffect, useState } from "preact/hooks";
import type { Room } from "../../net/room";
import type { Moment } from "../../net/view";

function movedAfter(moved: number[], now: Moment, before: Moment | null): number[] {
  if (!before || now.phaseId !== before.phaseId) return [];
  const [awaited, still] = [before.view.waiting, now.view.waiting];
  // Someone new is waited for, so the turn has passed.
  if (still.some((seat) => !awaited.includes(seat))) return [];
  return [...moved, ...awaited.filter((seat) => !still.includes(seat))];
}

/**
 * The seats that were waited for together with others, and no longer are. A seat that is merely not waited for may be
 * out of turn, or waited for in secret, so only those that were seen to move count.
 */
export function useMoved(room: Room): number[] {
  const [moved, setMoved] = useState<number[]>([]);
  useLayoutEffect(
    () => room.moments.subscribe((now, before) => setMoved((old) => movedAfter(old, now, before))),
    [room],
  );
  return moved;
}
