import { useLayoutEffect, useState } from "preact/hooks";
import type { Observable } from "../../../client_js/src/observable";

export { Emitter, Observable } from "../../../client_js/src/observable";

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
