import type { SporeMoment } from "../state/wire";

export function carries({ events }: SporeMoment, ...kinds: string[]): boolean {
  return events.some(({ kind }) => kinds.includes(kind));
}

export function isStop(moment: SporeMoment): boolean {
  return carries(moment, "round_start", "turn_end", "match_end");
}
