import { useEffect, useState } from "preact/hooks";

const HIDDEN_SLOWDOWN = 6;

export interface Loaded<Value> {
  value?: Value;
  error?: Error;
}

/** Runs `load` whenever `inputs` change and, given `everyMs`, again and again. The last value stays meanwhile. */
export function useRequest<Value>(load: () => Promise<Value>, inputs: unknown[], everyMs?: number): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({});
  useEffect(() => {
    const life = new AbortController();
    let timer: number | undefined;
    const run = async () => {
      clearTimeout(timer);
      timer = undefined;
      const result = await load().then(
        (value) => ({ value, error: undefined }),
        (error: Error) => ({ error }),
      );
      if (life.signal.aborted) return;
      setLoaded((old) => ({ ...old, ...result }));
      if (everyMs) timer = setTimeout(run, everyMs * (document.hidden ? HIDDEN_SLOWDOWN : 1));
    };
    document.addEventListener("visibilitychange", () => document.hidden || timer === undefined || run(), life);
    run();
    return () => {
      life.abort();
      clearTimeout(timer);
    };
  }, [everyMs, ...inputs]);
  return loaded;
}

export function delay(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
