import { Name } from "./Name";
import { type Ending, ordinal, scoreText } from "./result";
import { SeatMark } from "./SeatMark";

/** Any more, and the list may have to scroll. */
const FEW = 4;

/** Every seat from first to last, where the game gave places or scores. `own` is the viewer's seat. */
export function Standings({ ending, own }: { ending: Ending; own?: number | null }) {
  const { names, places, scores, winners } = ending;
  if (!places && !scores) return null;
  // Without places, nothing says whether a high score is good.
  const rank = (seat: number) => places?.[seat] ?? (winners.includes(seat) ? 0 : 1);
  const seats = [...names.keys()].sort((a, b) => rank(a) - rank(b));
  const long = seats.length > FEW;
  return (
    <div class="small">
      {scores && <p class="standings-caption muted">Score</p>}
      <ol class={`plain standings ${long ? "long" : ""}`} aria-label="Standings" tabIndex={long ? 0 : undefined}>
        {seats.map((seat) => (
          <li key={seat} aria-current={seat === own || undefined}>
            {places && <span class="standings-place muted">{ordinal(rank(seat))}</span>} <SeatMark seat={seat} />{" "}
            <Name>{names[seat] ?? ""}</Name> {scores && <b>{scoreText(scores[seat] ?? 0)}</b>}
          </li>
        ))}
      </ol>
    </div>
  );
}
