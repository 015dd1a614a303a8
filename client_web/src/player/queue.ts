import { connection } from "../net/connection";
import { Refusal, refusedAs, type Search } from "../net/protocol";
import { rememberRoom } from "../state/identity";
import { Observable } from "../state/observable";
import { Stored } from "../state/stored";
import { chime } from "../tab/attention";
import { navigate, reloadHolds } from "../tab/router";
import { homeOf } from "../tab/site";
import { complain, toast } from "../ui/notices";

const RETRY_MS = 1500;
const NO_SEARCH: Search = { game: null, since: null };
const ENDED_BY = {
  match: "You are in a match with other people, so the search for a rival has ended.",
  cancelled: "The search for a rival was cancelled in another tab.",
};

/** The quick match that the player waits for, in any tab. It lasts across screens, so one can play the AI meanwhile. */
export const queue = new Observable<{ game: string; since: number } | null>(null);

/** What this tab has asked for. The server forgets a place with its socket, so each new socket asks again. */
const asked = new Stored("search", { game: "", since: 0 }, "sessionStorage");
/** What the server last said. */
const place = new Observable(NO_SEARCH);

let lastPairing: { room: string; game: string } | null = null;

/** How many players a quick match of this game needs. */
export function seatsToFill(game: string): number {
  return homeOf(game)?.quick_match_seats ?? 2;
}

/** Whom a search looks for, in words. */
export function soughtFor(game: string): string {
  if (seatsToFill(game) > 2) return `${seatsToFill(game) - 1} others`;
  return homeOf(game)?.cooperative ? "a partner" : "a rival";
}

function show(): void {
  const { game, since } = asked.value.game && asked.value.game !== place.value.game ? asked.value : place.value;
  queue.set(game && since ? { game, since } : null);
  reloadHolds[asked.value.game ? "add" : "delete"]("queue");
}

function forget(): void {
  if (asked.value.game) asked.reset();
  place.set({ ...NO_SEARCH });
}

function ask(): void {
  if (!asked.value.game) return;
  connection.live?.request("quick_match", { game: asked.value.game }).catch((error) => {
    if (refusedAs(error, "unavailable")) return void setTimeout(ask, RETRY_MS);
    if (!(error instanceof Refusal)) return;
    asked.reset();
    complain(error);
  });
}

async function follow(): Promise<void> {
  const before = place.value;
  const answer = await connection.live?.request("follow_search", {}).catch((error) => {
    if (refusedAs(error, "unavailable") || refusedAs(error, "rate_limited")) setTimeout(follow, RETRY_MS);
  });
  // Whatever came meanwhile is at least as new.
  if (answer && place.value === before) place.set(answer);
}

export function joinQueue(game: string): void {
  asked.change({ game, since: connection.clock.now() });
  ask();
}

/** In every tab. With no socket there is no place to give up, and a cancel sent later could end a newer search. */
export function leaveQueue(): void {
  forget();
  connection.live?.request("cancel_quick_match", { everywhere: true }).catch((error) => {
    if (error instanceof Refusal) complain(error);
    follow();
  });
}

/** For a player who goes back into a match with other people, out of which a pairing would pull them. */
export function leaveQueueForMatch(): void {
  if (!queue.value) return;
  leaveQueue();
  toast(ENDED_BY.match);
}

/** Goes back to waiting if this room was a pairing that came to nothing. Returns whether it was. */
export function requeueAfter(room: string, pairedGame?: string): boolean {
  const game = pairedGame ?? (lastPairing?.room === room ? lastPairing.game : null);
  if (!game) return false;
  toast(
    soughtFor(game) === "a rival" ? "Your rival never came. Looking for another." : "Not everyone came. Looking again.",
  );
  joinQueue(game);
  navigate("/", true);
  return true;
}

export function pairingStarted(): void {
  lastPairing = null;
}

/** A reload goes on searching. Someone who went to another site, or closed the tab, may be back much later. */
function endSearchOfEarlierVisit(): void {
  if (!asked.value.game) return;
  asked.reset();
  toast("This tab stopped looking for a rival when you left the page.");
}

export function followQueue(): void {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (load?.type !== "reload") endSearchOfEarlierVisit();
  addEventListener("pageshow", (event) => event.persisted && endSearchOfEarlierVisit());
  asked.subscribe(show);
  place.subscribe(show);
  show();
  connection.greeting.subscribe(() => {
    ask();
    follow();
  });
  connection.pushes.subscribe((push) => {
    if (push.type === "search") place.set(push);
    if (push.type === "search_stopped" && push.game === asked.value.game) {
      forget();
      toast(ENDED_BY[push.reason]);
    }
    if (push.type !== "matched") return;
    lastPairing = push;
    rememberRoom(push.room);
    navigate(`/r/${push.room}`);
    forget();
    chime();
  });
}
