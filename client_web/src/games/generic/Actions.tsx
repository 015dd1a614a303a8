import { useGame } from "../../net/catalog";
import { Button } from "../../ui/Button";
import { Names } from "../../ui/Name";
import { versionOf } from "..";
import type { BoardProps } from "../contract";
import { ActionForm } from "./ActionForm";

/** A form for each action on the viewer's turn, and otherwise whom the game waits for. */
export function Actions({ moment: { view, phaseId }, seat, names, link }: BoardProps) {
  const info = useGame(view.game);
  const schemas = info ? versionOf(info, view.version).actions : {};
  const mine = view.seats[seat ?? -1];
  const forms = view.actions.map((type) => (
    <ActionForm key={type} type={type} schema={schemas[type] ?? {}} act={(action) => link.act(action, phaseId)} />
  ));
  if (seat !== null && view.waiting.includes(seat)) {
    if (forms.length) return <>{forms}</>;
    // With no action on offer, the game can only be waiting for `ready`.
    return (
      <Button kind="primary" onClick={() => link.act({ type: "ready", ready: true }, phaseId)}>
        I’m ready
      </Button>
    );
  }
  const mayAct = mine && !mine.resigned && !mine.eliminated && forms.length > 0;
  // A phase that waits for nobody has no turns.
  if (mayAct && !view.waiting.length && !view.secret_waiting) return <>{forms}</>;
  const awaited = view.waiting.map((index) => names[index] ?? "");
  if (!mine && !awaited.length) return null;
  return (
    <div class="panel stack">
      <p class="muted">
        {mine?.eliminated && "You are out. "}
        {awaited.length ? (
          <>
            Waiting for <Names names={awaited} />.
          </>
        ) : (
          "The game is not waiting for you."
        )}
      </p>
      {/* A game may take an action from a seat that it does not wait for, such as a change of vote. */}
      {mayAct && (
        <details class="generic-anyway">
          <summary>Act out of turn</summary>
          <div class="stack">{forms}</div>
        </details>
      )}
    </div>
  );
}
