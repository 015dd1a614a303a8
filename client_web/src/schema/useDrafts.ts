import { useState } from "preact/hooks";
import type { Schema, Settings } from "../net/protocol";
import { attempt } from "../ui/notices";
import { shapeOf } from "./shape";

// Half-typed text must not reach a game's preview.
function isInRange(schema: Schema, value: unknown): boolean {
  const shape = shapeOf(schema);
  if (shape.kind !== "number") return shape.kind === "options" || shape.kind === "boolean";
  if (typeof value !== "number" || (shape.whole && !Number.isInteger(value))) return false;
  return value >= (shape.min ?? value) && value <= (shape.max ?? value);
}

/** For fields that the server keeps. A change shows at once, and goes back if `send` is refused. */
export function useDrafts(send: (changes: Settings) => Promise<unknown>) {
  const [drafts, setDrafts] = useState<Settings>({});
  const draft = (name: string, schema: Schema, value: unknown) => {
    if (isInRange(schema, value)) setDrafts((old) => ({ ...old, [name]: value }));
  };
  const change = async (name: string, schema: Schema, value: unknown) => {
    draft(name, schema, value);
    const accepted = await attempt(send({ [name]: value }));
    setDrafts(({ [name]: latest, ...rest }) =>
      accepted && latest !== undefined && latest !== value ? { ...rest, [name]: latest } : rest,
    );
  };
  /** The props of a `Field`, but for its value. */
  const wired = (name: string, schema: Schema) => ({
    name,
    schema,
    onDraft: (value: unknown) => draft(name, schema, value),
    onChange: (value: unknown) => change(name, schema, value),
  });
  return { drafts, change, wired };
}
