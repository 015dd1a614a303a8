import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Observable, useValue } from "../state/observable";
import { guardDialog } from "../tab/presses";
import { address } from "../tab/router";
import { type DialogProps, Modal } from "./Modal";

export function Dialog(props: DialogProps) {
  return <Modal {...props} onOpen={guardDialog} />;
}

interface Question {
  title: string;
  text: ComponentChildren;
  verb: string;
}

const open = new Observable<(Question & { answer(yes: boolean): void }) | null>(null);

/** Asks before something that cannot be undone. */
export function confirmed(question: Question): Promise<boolean> {
  return new Promise((resolve) => {
    open.value?.answer(false);
    const asked = {
      ...question,
      answer(yes: boolean) {
        if (open.value === asked) open.set(null);
        resolve(yes);
      },
    };
    open.set(asked);
  });
}

export function Confirmation() {
  const question = useValue(open);
  // A quick match can change the screen under a question that was about the old one.
  useLayoutEffect(() => address.subscribe(() => open.value?.answer(false)), []);
  if (!question) return null;
  return (
    <Dialog title={question.title} onClose={() => question.answer(false)}>
      <p>{question.text}</p>
      <div class="row dialog-actions">
        <button type="button" class="button" onClick={() => question.answer(false)}>
          Cancel
        </button>
        <button type="button" class="button primary" onClick={() => question.answer(true)}>
          {question.verb}
        </button>
      </div>
    </Dialog>
  );
}
