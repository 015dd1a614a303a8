import { render } from "preact";

/** Dot, ring, triangle, cross, square, diamond, bars and star, as paths in a 24 × 24 box, which a canvas can fill. */
export const SEAT_MARKS = [
  "M12 7.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9z",
  "M12 5.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zm0 2.5a4 4 0 1 1 0 8 4 4 0 0 1 0-8z",
  "M12 5.5 18 16.5H6z",
  "M10.4 6h3.2v4.4H18v3.2h-4.4V18h-3.2v-4.4H6v-3.2h4.4z",
  "M6.5 6.5h11v11h-11zm2.6 2.6v5.8h5.8V9.1z",
  "M12 4.5 17.5 12 12 19.5 6.5 12z",
  "M6 7.4h12v3.3H6zm0 5.9h12v3.3H6z",
  "m12 4.3 2 5 5.5.4-4.2 3.5 1.3 5.3-4.6-2.9-4.6 2.9 1.3-5.3-4.2-3.5 5.5-.4z",
] as const;

const BODY = "M13 .5C20 1 24 6 23.5 13S18 24 11 23.5 0 18 .5 11 6 0 13 .5z";

/** A seat's colour and shape, so that seats can be told apart without colour. Past the last shape, it is a number. */
export function SeatMark({ seat }: { seat: number }) {
  const shape = SEAT_MARKS[seat];
  return (
    <svg class={`seat-mark seat-${seat % SEAT_MARKS.length}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={BODY} fill="var(--seat)" />
      {shape ? (
        <path d={shape} fill="var(--on-seat)" />
      ) : (
        <text x="12" y="17" text-anchor="middle" font-size="14" font-weight="700" fill="var(--on-seat)">
          {seat + 1}
        </text>
      )}
    </svg>
  );
}

/** For a page that has no Preact. */
export function seatMarkElement(seat: number): SVGElement {
  const holder = document.createElement("span");
  render(<SeatMark seat={seat} />, holder);
  return holder.firstChild as SVGElement;
}
