import { useMemo, useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { ErrorBoundary } from "../../ui/ErrorBoundary";
import type { BoardProps } from "../contract";
import { reportFault } from "../faults";
import type { GamePage } from "../page";
import { Board } from "./Board";
import "./generic.css";

/** The game's own board, or the plain one if it has none or its own has failed. */
export function GameBoard({ page, ...given }: BoardProps & { page: GamePage }) {
  const sent = given.moment;
  // The server sends null for phases that show no field.
  const moment = useMemo(() => (sent.view.match ? sent : { ...sent, view: { ...sent.view, match: {} } }), [sent]);
  const props = { ...given, moment };
  const [broken, setBroken] = useState<{ page: GamePage; error: unknown } | null>(null);
  const failure = page.failure ?? (broken?.page === page ? broken : null);
  const fail = (error: unknown) => {
    reportFault(error);
    setBroken((first) => (first?.page === page ? first : { page, error }));
  };
  if (page.Board && !failure) return <page.Board {...props} fail={fail} />;
  const retry = () => (page.Board ? setBroken(null) : location.reload());
  return (
    <ErrorBoundary>
      <Board {...props}>
        {failure && (
          <div class="notice generic-failure small">
            <p role="alert">
              This game’s own page {page.Board ? "stopped working" : "could not be loaded"}, so this is the plain page.
              {!props.replay && " You can go on playing here."}
            </p>
            <Button kind="small" onClick={retry}>
              Try again
            </Button>
            <details>
              <summary>Details</summary>
              <code>{String(failure.error)}</code>
            </details>
          </div>
        )}
      </Board>
    </ErrorBoundary>
  );
}
