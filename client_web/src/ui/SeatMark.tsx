/** Dot, ring, triangle and cross, as paths in a 24 × 24 box. A canvas can fill them through `Path2D`. */
export const SEAT_MARKS = [
  "M12 7.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9z",
  "M12 5.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zm0 2.5a4 4 0 1 1 0 8 4 4 0 0 1 0-8z",
  "M12 5.5 18 16.5H6z",
  "M10.4 6h3.2v4.4H18v3.2h-4.4V18h-3.2v-4.4H6v-3.2h4.4z",
] as const;

const BODY = "M13 .5C20 1 24 6 23.5 13S18 24 11 23.5 0 18 .5 11 6 0 13 .5z";

/** A seat's colour and shape, so that seats can be told apart without colour. */
export function SeatMark({ seat }: { seat: number }) {
  const look = seat % SEAT_MARKS.length;
  return (
    <svg class={`seat-mark seat-${look}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={BODY} fill="var(--seat)" />
      <path d={SEAT_MARKS[look]} fill="var(--on-seat)" />
    </svg>
  );
}
