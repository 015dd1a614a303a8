import { useMemo } from "preact/hooks";
import type { RoomView } from "../net/view";
import { playerLabels } from "../ui/people";

/** The same array for as long as the names are the same, so that a page is not updated for nothing. */
export function useNames(view: RoomView): string[] {
  const names = playerLabels(view);
  return useMemo(() => names, [JSON.stringify(names)]);
}
