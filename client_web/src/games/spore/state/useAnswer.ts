import { useEffect, useRef, useState } from "preact/hooks";

/** A drag changes the question many times a second; this keeps well under the server's rate limit. */
const GAP_MS = 160;
const RETRY_MS = 2000;

export interface Answered<Answer> {
  /** The latest answer on this topic, perhaps to an earlier question. */
  answer: Answer | null;
  current: boolean;
}

/** Keeps the server's answer to a changing question. `topic` and `question` are compared by identity. */
export function useAnswer<Answer>(
  topic: unknown,
  question: unknown,
  ask: (() => Promise<Answer>) | null,
): Answered<Answer> {
  const [known, setKnown] = useState<{ topic: unknown; question: unknown; answer: Answer } | null>(null);
  const lastAsked = useRef(0);
  const wanted = ask !== null;

  useEffect(() => {
    if (!ask) return;
    let stale = false;
    const send = () => {
      lastAsked.current = performance.now();
      ask().then(
        (answer) => stale || setKnown({ topic, question, answer }),
        // The answer only adorns the board: a move can be made without it, and its own refusal is shown.
        () => {
          if (!stale) timer = setTimeout(send, RETRY_MS);
        },
      );
    };
    let timer = setTimeout(send, Math.min(GAP_MS, lastAsked.current + GAP_MS - performance.now()));
    return () => {
      stale = true;
      clearTimeout(timer);
    };
  }, [topic, question, wanted]);

  if (!known || !wanted || known.topic !== topic) return { answer: null, current: false };
  return { answer: known.answer, current: known.question === question };
}
