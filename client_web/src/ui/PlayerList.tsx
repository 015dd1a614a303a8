import { type ComponentChildren, toChildArray } from "preact";

const FEW = 4;
const MOST_IN_SIGHT = 10;

/** The list of a match's seats. With many it gives each one line, and with very many it scrolls. */
export function PlayerList({ children }: { children: ComponentChildren }) {
  const count = toChildArray(children).length;
  const scrolls = count > MOST_IN_SIGHT;
  return (
    <ul class={`plain ${count > FEW ? "many" : ""} ${scrolls ? "scrolls" : ""}`} tabIndex={scrolls ? 0 : undefined}>
      {children}
    </ul>
  );
}
