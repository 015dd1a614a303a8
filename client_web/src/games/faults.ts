/** A browser refuses to play a sound before the first press, and few pages catch that. */
const HARMLESS = ["NotAllowedError", "AbortError"];

/** For the game's author: in the console, and as an event that `sporefield dev` can show. */
export function reportFault(error: unknown): void {
  console.error("The game's own page failed:", error);
  dispatchEvent(new CustomEvent("sporefield:page-error", { detail: error }));
}

/** Hears uncaught errors that came from a script in `folder`, such as those of its handlers and timers. */
export function watchFaults(folder: string, fail: (error: unknown) => void, signal: AbortSignal): void {
  const hear = (error: unknown, file = "") => {
    if (error instanceof DOMException && HARMLESS.includes(error.name)) return;
    if (`${file} ${error instanceof Error ? error.stack : ""}`.includes(folder)) fail(error);
  };
  addEventListener("error", (event) => hear(event.error ?? event.message, event.filename), { signal });
  addEventListener("unhandledrejection", (event) => hear(event.reason), { signal });
}

/** Calls a page's function, and gives nothing if it throws. Only its first fault is reported. */
export function harmless<Args extends unknown[], Answer>(ask: (...args: Args) => Answer) {
  let reported = false;
  return (...args: Args): Answer | undefined => {
    try {
      return ask(...args);
    } catch (error) {
      if (!reported) reportFault(error);
      reported = true;
      return undefined;
    }
  };
}
