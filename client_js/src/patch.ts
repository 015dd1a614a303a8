import type { Patch } from "./protocol.js";

function withValue(node: unknown, path: (string | number)[], value: unknown, copies: Set<unknown>): unknown {
  const [key, ...rest] = path;
  if (key === undefined) return value;
  const own = copies.has(node) ? node : Array.isArray(node) ? [...node] : { ...(node as object) };
  copies.add(own);
  const container = own as Record<string | number, unknown>;
  container[key] = withValue(container[key], rest, value, copies);
  return container;
}

/** A patched view that shares whatever did not change with the old one, which stays as it was. */
export function applyPatch<View>(view: View, patch: Patch): View {
  const copies = new Set<unknown>();
  return patch.reduce((current, [path, value]) => withValue(current, path, value, copies) as View, view);
}
