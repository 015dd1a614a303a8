const SIDE = 216;
const VIEW = `${-SIDE / 2} ${-SIDE / 2} ${SIDE} ${SIDE}`;
const RADIUS = 7;
const SPACING = 13.4;
/** Each colony's seat, first cell in axial coordinates, and vigour. */
const COLONIES = [
  { seat: 0, q: -3, r: 2, reach: 4.3 },
  { seat: 1, q: 4, r: -3, reach: 3.7 },
  { seat: 2, q: 2, r: 4, reach: 1.7 },
  { seat: 3, q: -1, r: -5, reach: 1.5 },
];

const point = (q: number, r: number) => ({ x: SPACING * (q + r / 2), y: SPACING * r * Math.sqrt(0.75) });
const noise = (q: number, r: number) => Math.abs(Math.sin(q * 12.99 + r * 78.23) * 437.58) % 1;

function grow() {
  const span = Array.from({ length: 2 * RADIUS + 1 }, (_, index) => index - RADIUS);
  const cells = span.flatMap((q) => span.map((r) => ({ ...point(q, r), chance: noise(q, r) })));
  return cells
    .filter(({ x, y }) => Math.hypot(x, y) < SPACING * (RADIUS - 0.3))
    .map((cell) => {
      const claims = COLONIES.map(({ seat, q, r, reach }) => {
        const rings = Math.hypot(cell.x - point(q, r).x, cell.y - point(q, r).y) / SPACING;
        return { seat, left: reach - rings + cell.chance * 1.1 - 0.55 };
      }).sort((a, b) => b.left - a.left);
      const [first, second] = claims;
      const alive = first && second && first.left > 0 && (second.left < 0 || first.left - second.left > 0.9);
      return { ...cell, claim: alive ? first : null };
    });
}

const CELLS = grow();

/** Four colonies in a Petri dish. Each is a layer of its own, so that growing it repaints nothing. */
export function Dish() {
  return (
    <div class="dish">
      <svg viewBox={VIEW} aria-hidden="true">
        <filter id="merge">
          <feGaussianBlur stdDeviation="2.4" />
          <feColorMatrix values="1 0 0 0 0 0 1 0 0 0 0 0 1 0 0 0 0 0 30 -13" />
        </filter>
        <circle r="106" class="dish-rim" />
        <circle r="100" class="dish-agar" />
        {CELLS.map(({ x, y }) => (
          <circle key={[x, y].join()} cx={x} cy={y} r="1" />
        ))}
        <path class="dish-glint" d="M-92-46A103 103 0 0 1-40-95" />
      </svg>
      {COLONIES.map(({ seat, q, r }) => (
        <Colony key={seat} seat={seat} origin={point(q, r)} />
      ))}
    </div>
  );
}

function Colony({ seat, origin }: { seat: number; origin: { x: number; y: number } }) {
  const own = CELLS.flatMap((cell) => (cell.claim?.seat === seat ? [{ ...cell, ...cell.claim }] : []));
  const transformOrigin = [origin.x, origin.y].map((offset) => `${50 + (100 * offset) / SIDE}%`).join(" ");
  const style = { transformOrigin, animationDelay: `${seat * 0.15}s` };
  return (
    <svg class={`colony seat-${seat}`} style={style} viewBox={VIEW} aria-hidden="true">
      <g filter="url(#merge)" fill="var(--seat)">
        {own.map(({ x, y, left }) => (
          <circle key={[x, y].join()} cx={x} cy={y} r={Math.min(9, 5.6 + left * 2.6)} />
        ))}
      </g>
      <g fill="var(--panel)" opacity="0.6">
        {own.map(({ x, y, left, chance }) => (
          <circle key={[x, y].join()} cx={x + chance * 2 - 1} cy={y} r={0.9 + left * 0.8} />
        ))}
      </g>
    </svg>
  );
}

/** A small creature for a game's card, in the colour of its place in the list. */
export function Creature({ index }: { index: number }) {
  return (
    <svg class={`creature seat-${index % 4}`} viewBox="0 0 64 56" aria-hidden="true">
      <path fill="var(--seat)" d="M32 4c9 4 13 9 20 18 14 18 8 31-20 31S-2 40 12 22C19 13 27 13 32 4z" />
      <path fill="#fff" opacity="0.45" d="M15 28q4-8 11-10 2 3-2 5t-6 7q-3 1-3-2z" />
      <g fill="var(--on-seat)">
        <ellipse cx="24" cy="35" rx="2.6" ry="3.6" />
        <ellipse cx="40" cy="35" rx="2.6" ry="3.6" />
        <path d="M28 41q4 2 8 0-1 5-4 5t-4-5z" />
      </g>
    </svg>
  );
}
