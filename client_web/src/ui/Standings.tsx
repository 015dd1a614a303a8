import { Name } from "./Name";
import { type Ending, ordinal, scoreText } from "./result";
import { SeatMark } from "./SeatMark";

/** The seats from first to last, where the game gave places or scores. `most` keeps only the first few. */
export function Standings({ ending, most }: { ending: Ending; most?: number }) {
  const { names, places, scores, winners } = ending;
  if (!places && !scores) return null;
  // Without places, nothing says whether a high score is good.
  const rank = (seat: number) => places?.[seat] ?? (winners.includes(seat) ? 0 : 1);
  const seats = [...names.keys()].sort((a, b) => rank(a) - rank(b));
  return (
    <ol class="plain standings small" aria-label="Standings">
      {seats.slice(0, most).map((seat) => (
        <li key={seat}>
          {places && <span class="standings-place muted">{ordinal(rank(seat))}</span>} <SeatMark seat={seat} />{" "}
          <Name>{names[seat] ?? ""}</Name> {scores && <b>{scoreText(scores[seat] ?? 0)}</b>}
        </li>
      ))}
    </ol>
  );
}
