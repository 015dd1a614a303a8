import type { Schema, Settings } from "../net/protocol";
import { describe, fieldsOf, labelOf } from "./shape";

export function SettingsList({ schema, settings }: { schema: Schema; settings: Settings }) {
  return (
    <dl class="facts">
      {fieldsOf(schema).map(([name, field]) => (
        <div key={name}>
          <dt title={field.description}>{labelOf(name, field)}</dt>
          <dd>{describe(settings[name])}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The settings that differ from the defaults, in a line. */
export function summarise(schema: Schema, settings: Settings): string {
  const changed = fieldsOf(schema).filter(([name, field]) => describe(settings[name]) !== describe(field.default));
  return changed.map(([name, field]) => `${labelOf(name, field)} ${describe(settings[name])}`).join(" · ");
}
