/** Reports an error as uncaught, without ending the caller. Node has no `reportError`. */
export function report(error: unknown): void {
  queueMicrotask(() => {
    throw error;
  });
}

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
        report(error);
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
