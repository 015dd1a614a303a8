// What has happened to the viewer through no action of their own.
import type { GameInfo } from "../net/protocol";
import { seatIn } from "../net/room";
import type { Moment, Seat } from "../net/view";
import { labelOf } from "../schema/shape";
import { identity } from "../state/identity";
import { isolated } from "../ui/Name";
import { labelIn } from "../ui/people";

interface Change {
  now: Moment;
  last: Moment;
  mine: Seat;
  was: Seat;
}

const ownSeat = (moment: Moment) => moment.view.seats[seatIn(moment) ?? -1];
const eventOf = ({ events }: Moment, kind: string) => events.find((event) => event.kind === kind);
const sitters = ({ view }: Moment) => view.seats.map((seat) => seat?.player).join();
/** Its updates came late, or were not to be had. */
const wasAway = ({ now, last, mine }: Change) => !mine.online || now.seq !== last.seq + 1;

function inLobby(change: Change, info: GameInfo | undefined): string | undefined {
  const { now, mine, was } = change;
  if (!was.ready || mine.ready || now.view.host === mine.player) return;
  const changed = Object.keys(eventOf(now, "room.configured")?.settings ?? {});
  const titles = changed.map((name) => labelOf(name, info?.settings.properties?.[name] ?? {}));
  if (titles.length) return `The host changed ${titles.join(" and ")}. Say again when you are ready.`;
  if (wasAway(change)) return "You were offline, so you are no longer ready.";
}

function inMatch({ now, mine, was }: Change): string | undefined {
  if (mine.eliminated && !was.eliminated) return "You are out of this match. You can stay and watch.";
  if (mine.online && mine.claimable_at && !was.claimable_at) {
    // In a secret phase everyone is timed alike, even those who have no move to make.
    if (!now.view.waiting.includes(seatIn(now) ?? -1)) return "Say that you are here, or they may go on without you.";
    return "The others are waiting for you. Move soon, or they may go on without you.";
  }
  if (was.autoplay && !was.online && !mine.autoplay) return "The AI played for you while you were away.";
  if (mine.autoplay && !was.autoplay && was.claimable_at) return "The AI is playing for you now.";
}

function afterMatch(change: Change): string | undefined {
  const { now, last, mine, was } = change;
  const reseated = sitters(now) !== sitters(last);
  if (was.rematch && !mine.rematch && reseated) return "The seats changed, so your offer of a rematch has ended.";
  if (was.rematch && !mine.rematch && wasAway(change)) return "You were offline, so your offer of a rematch has ended.";
  const other = now.view.seats.find(
    (seat, index) => seat !== mine && seat?.rematch !== last.view.seats[index]?.rematch,
  );
  if (!other || reseated) return;
  return `${isolated(labelIn(now.view, other))} ${other.rematch ? "offers" : "no longer offers"} a rematch.`;
}

/** It compares two moments, and so also covers what happened while the page was cut off. */
export function ownNews(now: Moment, last: Moment, info: GameInfo | undefined): string | undefined {
  const [mine, was] = [ownSeat(now), ownSeat(last)];
  const [stage, lastStage] = [now.phase[0], last.phase[0]];
  const { player } = identity.value;
  if (now.events.some((event) => event.kind === "room.unseated" && event.player === player)) {
    return "The host lowered the number of seats, so you are watching.";
  }
  if (stage === "lobby" && lastStage === "finished" && now.view.host !== player) {
    return "The host has gone back to the settings.";
  }
  if (!mine || !was || stage !== lastStage) return;
  const change = { now, last, mine, was };
  return stage === "lobby" ? inLobby(change, info) : stage === "match" ? inMatch(change) : afterMatch(change);
}
