import { useRef, useState } from "preact/hooks";
import { counted } from "../../../ui/words";
import { site } from "../../preact";
import { cellsOf, type Draft, nextRing } from "../state/draft";
import type { Grid } from "../state/grid";
import { rivalsAreAi } from "../state/useFinalBoard";
import { type Move, PASS, type Preview, type SporeLink, type SporeView } from "../state/wire";
import { moveInWords } from "../state/words";
import { Control } from "./Tool";

interface Command {
  run(): void;
  off: boolean;
}

export interface Commands {
  seal: Command;
  pass: Command;
  clear: Command;
  ring: Command & { short: number | null };
  /** Null against people. */
  hint: (Command & { thinking: boolean; offered: Move | null }) | null;
}

interface Situation {
  link: SporeLink;
  view: SporeView;
  seat: number | null;
  grid: Grid;
  draft: Draft | null;
  preview: Preview | null;
  seal(move: Move): void;
  spotlight(cells: number[]): void;
}

/** What the buttons and their keys do. */
export function useCommands({ link, view, seat, grid, draft, preview, seal, spotlight }: Situation): Commands {
  const [thinking, setThinking] = useState(false);
  const board = view.match?.owner;
  const latest = useRef({ board, draft });
  latest.current = { board, draft };
  /** A hint that came after the player had made a choice of their own. */
  const [late, setLate] = useState<{ board: typeof board; hint: Move } | null>(null);
  const offered = draft && late && late.board === board ? late.hint : null;
  const ring = draft && preview && nextRing(draft.move, preview.sheltered, preview.surge_costs);

  const sealDraft = () => {
    if (draft?.move.place === null) site.toast("First choose an empty cell for your spore.");
    else if (draft) seal(draft.move);
  };
  const buyRing = () => {
    const cells = ring?.cells;
    if (cells) spotlight(cells);
    if (cells) draft?.change((move) => ({ ...move, sacrifice: [...new Set([...move.sacrifice, ...cells])] }));
    else if (ring)
      site.toast(`The next ring takes ${counted(ring.short, "more cell")}, and too few of yours are sheltered.`);
  };
  const take = (hint: Move) => {
    setLate(null);
    draft?.change(() => hint);
    spotlight(cellsOf(hint));
    link.announce(`Hint: ${moveInWords(hint, grid)}. Seal it, or change it.`);
  };
  const askHint = async () => {
    if (!draft || thinking) return;
    if (offered) return take(offered);
    setThinking(true);
    const hint = await link.query<Move>("hint").catch(site.complain);
    setThinking(false);
    const now = latest.current;
    if (!hint || !now.draft || now.board !== board) return;
    if (now.draft.move === draft.move) return take(hint);
    setLate({ board, hint });
    link.announce(`Your choice stays. Press Use hint for ${moveInWords(hint, grid)}.`);
  };

  return {
    seal: { run: sealDraft, off: !draft || draft.move.place === null },
    pass: { run: () => draft && seal(PASS), off: !draft },
    clear: { run: () => draft?.clear(), off: !draft || draft.blank },
    ring: { run: buyRing, off: !ring?.cells, short: ring?.short ?? null },
    hint: rivalsAreAi(view, seat) ? { run: askHint, off: !draft || thinking, thinking, offered } : null,
  };
}

export function MoveControls({ commands: { seal, pass, clear, ring, hint } }: { commands: Commands }) {
  return (
    <div class="spore-controls">
      <div class="spore-aids" data-repeats>
        <Control kind="spore-ring" onClick={ring.run} off={ring.off}>
          <span>Extra ring {ring.short !== null && <small>−{counted(ring.short, "cell")}</small>}</span>
        </Control>
        <Control onClick={clear.run} off={clear.off}>
          Clear
        </Control>
        {hint && (
          <Control kind={hint.thinking ? "spore-thinking" : ""} onClick={hint.run} off={hint.off}>
            {hint.offered ? "Use hint" : "Hint"}
          </Control>
        )}
      </div>
      <div class="spore-commit">
        <Control kind="quiet" onClick={pass.run} off={pass.off}>
          Pass
        </Control>
        <Control kind="primary" onClick={seal.run} off={seal.off}>
          Seal move
        </Control>
      </div>
    </div>
  );
}
