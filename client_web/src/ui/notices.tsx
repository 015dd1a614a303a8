import type { ComponentChildren } from "preact";
import { Observable, useValue } from "../state/observable";

const TOAST_MS = 6000;
const SPOKEN_MS = 10_000;
const MOST_TOASTS = 3;

interface Notice {
  id: number;
  content: ComponentChildren;
  problem: boolean;
}

const toasts = new Observable<Notice[]>([]);
const spoken = new Observable<Notice[]>([]);
let lastId = 0;

function remove(list: Observable<Notice[]>, id: number): void {
  list.set(list.value.filter((notice) => notice.id !== id));
}

function add(list: Observable<Notice[]>, content: ComponentChildren, problem: boolean, lasts: number): void {
  const id = ++lastId;
  list.set([...list.value.filter((notice) => notice.content !== content), { id, content, problem }]);
  setTimeout(() => remove(list, id), lasts);
}

export function toast(content: ComponentChildren): void {
  add(toasts, content, false, TOAST_MS);
}

export function complain(error: unknown): void {
  add(toasts, error instanceof Error ? error.message : String(error), true, TOAST_MS);
}

/** Whether it worked. If not, the player is told why. */
export function attempt(work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    (error) => {
      complain(error);
      return false;
    },
  );
}

/** For screen readers alone. */
export function announce(text: string): void {
  add(spoken, text, false, SPOKEN_MS);
}

export function Notices() {
  const shown = useValue(toasts).slice(-MOST_TOASTS);
  return (
    <aside aria-label="Notices">
      <div class="toasts" aria-live="assertive">
        {shown.map(({ id, content, problem }) => (
          <p key={id} class={problem ? "toast toast-problem" : "toast"}>
            {content}
          </p>
        ))}
      </div>
      <div class="sr-only" aria-live="polite" id="announcer">
        {useValue(spoken).map(({ id, content }) => (
          <p key={id}>{content}</p>
        ))}
      </div>
    </aside>
  );
}
