// How a match ended, in the same words in the room, in history and in a replay.
import type { Summary } from "../net/protocol";
import type { Departure, Outcome } from "../net/view";
import { isolated } from "./Name";
import { tellApart } from "./people";
import { inWords, listed } from "./words";

export type Ending = Pick<Outcome, "winners" | "reason" | "names" | "aborted" | "departures" | "places" | "scores">;

const MOST_IN_A_HEADLINE = 3;

export function endingOf(summary: Summary): Ending {
  return {
    ...summary,
    names: tellApart(summary.seats.map(({ name, ai, bot }) => ({ name, machine: ai !== null || bot }))),
  };
}

/** What a player did, after their name or after "You". */
const DEPARTED: Record<Departure, string> = {
  resigned: "resigned",
  time: "lost on time",
  left: "left the match",
  claimed: "stayed away, and lost the seat to a claim",
};

/** With a null `name`, it is said to that player. */
export function departureText(name: string | null, how: Departure): string {
  return `${name === null ? "You" : isolated(name)} ${DEPARTED[how]}.`;
}

/** In a word, for the player in `seat`. */
export function fate({ winners, aborted, departures }: Ending, seat: number, cooperative: boolean): string {
  if (aborted) return "Aborted";
  if (winners.includes(seat)) return "Won";
  return winners.length || cooperative || departures[seat] ? "Lost" : "Draw";
}

const SUFFIXES: Record<string, string> = { one: "st", two: "nd", few: "rd" };

export function ordinal(place: number): string {
  return `${place}${SUFFIXES[new Intl.PluralRules("en", { type: "ordinal" }).select(place)] ?? "th"}`;
}

export function scoreText(score: number): string {
  return score.toLocaleString("en", { maximumFractionDigits: 3 });
}

/** Beside a seat's name, where no places say who won and a headline may not name them all. */
export function wonText({ places, winners, names, aborted }: Ending, seat: number): string {
  return !places && names.length > 2 && !aborted && winners.includes(seat) ? "Won" : "";
}

/** For the player in `seat`: their place and score. It is empty if the game gave neither. */
export function placingText({ places, scores }: Ending, seat: number): string {
  const [place, score] = [places?.[seat], scores?.[seat]];
  if (!places || !place) return score === undefined ? "" : `You scored ${scoreText(score)}.`;
  const shared = places.filter((other) => other === place).length > 1;
  const scored = score === undefined ? "" : `, with a score of ${scoreText(score)}`;
  return `You came ${shared ? "joint " : ""}${ordinal(place)} of ${places.length}${scored}.`;
}

/** For the player in `seat`, or for an onlooker. `team` is the game's own headline, if it has one. */
export function headline(ending: Ending, seat: number | null, cooperative: boolean, team?: string): string {
  const { winners, names, departures } = ending;
  const own = seat === null ? null : fate(ending, seat, cooperative);
  if (ending.aborted) return "Match aborted";
  if (cooperative && !winners.length) return "The adventure is over";
  if (cooperative) return own === "Lost" ? "You lost: they won without you" : "Victory!";
  if (own === "Won") return "You win!";
  if (!winners.length) return own === "Lost" || departures.every(Boolean) ? "Nobody wins" : "A draw";
  if (team) return team;
  const named = winners.map((winner) => isolated(names[winner] ?? `Seat ${winner + 1}`));
  return `${listed(named, MOST_IN_A_HEADLINE)} ${named.length > 1 ? "win" : "wins"}`;
}

/** Who dropped out and how. It is empty if everyone played to the end. */
export function departuresText({ departures, names, aborted, reason }: Ending, seat: number | null): string {
  const told = departures.flatMap((how, index) =>
    how ? departureText(index === seat ? null : (names[index] ?? ""), how) : [],
  );
  if (aborted)
    told.push(`That was before ${departures[seat ?? -1] ? "your" : "their"} first move, so it does not count.`);
  // An older release stored no departures.
  return told.join(" ") || (reason === "resign" ? "By resignation." : "");
}

/** The line under the headline. `explained` is what the game has to say, if it has a page. */
export function reasonText(ending: Ending, seat: number | null, explained: string | undefined): string {
  const byRules = explained ?? (ending.reason === "resign" ? "" : inWords(ending.reason).replace(/[^.!?]$/u, "$&."));
  return `${departuresText(ending, seat)} ${ending.aborted ? "" : byRules}`.trim();
}
