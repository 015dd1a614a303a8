import { useLayoutEffect, useState } from "preact/hooks";

export class Emitter<Args extends unknown[] = []> {
  private readonly listeners = new Set<(...args: Args) => void>();

  readonly subscribe = (listener: (...args: Args) => void): (() => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  emit(...args: Args): void {
    for (const listener of [...this.listeners]) {
      try {
        listener(...args);
      } catch (error) {
        // One listener's fault must not keep a message from the rest.
        reportError(error);
      }
    }
  }
}

export class Observable<Value> extends Emitter<[Value]> {
  constructor(private current: Value) {
    super();
  }

  get value(): Value {
    return this.current;
  }

  set(value: Value): void {
    if (value === this.current) return;
    this.current = value;
    this.emit(value);
  }
}

/** The value, and a new render whenever it changes. */
export function useValue<Value>(source: Observable<Value>): Value {
  const [, rerender] = useState({});
  const value = source.value;
  useLayoutEffect(() => {
    if (source.value !== value) rerender({});
    return source.subscribe(() => rerender({}));
  }, [source]);
  return value;
}
