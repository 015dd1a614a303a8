import { featured, type GameHome, site } from "../tab/site";
import { SeatMark } from "../ui/SeatMark";

const MOST_CHAIRS = 12;
/** From the middle, in hundredths of the picture's width. */
const RADIUS = 40;

/** The featured game's own picture, or else a table with its seats. */
export function Picture() {
  if (featured.picture) return <img class="hero-picture" src={featured.picture} alt="" />;
  const chairs = Math.min(featured.seats, MOST_CHAIRS);
  const place = (seat: number) => {
    const angle = 2 * Math.PI * (seat / chairs + 3 / 8);
    return { left: `${50 + RADIUS * Math.cos(angle)}%`, top: `${50 + RADIUS * Math.sin(angle)}%` };
  };
  return (
    <div class="hero-picture round-table" aria-hidden="true">
      <img src={site.icon} alt="" />
      {Array.from({ length: chairs }, (_, seat) => (
        <span key={seat} class="chair" style={place(seat)}>
          <SeatMark seat={seat} />
        </span>
      ))}
    </div>
  );
}

/** A game's own icon, or else its initial in the colour of its place in the list. */
export function Badge({ home, index }: { home: GameHome; index: number }) {
  if (home.icon) return <img class="game-badge" src={home.icon} alt="" />;
  return (
    <span class={`game-badge initial seat-${index % 4}`} aria-hidden="true">
      {home.title.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase()}
    </span>
  );
}
