import type { Schema, Settings } from "../net/protocol";
import { describe, fieldsOf, labelOf, shapeOf } from "./shape";

/**
 * `labels` names the values that mean something special, such as 0 for no clock.
 * `preset` marks a setting that a program fills in and no form can, and says in a few words what it holds.
 */
export type Setting = Schema & { labels?: Record<string, string>; unit?: string; preset?: string };

const specialName = (field: Setting, value: unknown) => field.preset ?? field.labels?.[String(value)];

function withUnit(field: Setting, value: unknown): string {
  // What someone typed is shown as they typed it.
  const typed = shapeOf(field).kind === "text" && typeof value === "string";
  return (typed ? value : describe(value)) + (value === null ? "" : (field.unit ?? ""));
}

export const valueInWords = (field: Setting, value: unknown) => specialName(field, value) ?? withUnit(field, value);

/** A node of an older release sends only the settings that it knows. */
function withDefaults(schema: Schema, settings: Settings): Settings {
  return { ...Object.fromEntries(fieldsOf(schema).map(([name, field]) => [name, field.default])), ...settings };
}

/** Without the presets that are not set. */
export function settingsInUse(schema: Schema, settings: Settings): [string, Setting][] {
  return fieldsOf(schema).filter(([name, field]: [string, Setting]) => !field.preset || settings[name] != null);
}

export function SettingsList({ schema, settings: given }: { schema: Schema; settings: Settings }) {
  const settings = withDefaults(schema, given);
  return (
    <dl class="facts">
      {settingsInUse(schema, settings).map(([name, field]) => (
        <div key={name}>
          <dt title={field.description}>{labelOf(name, field)}</dt>
          <dd>{valueInWords(field, settings[name])}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The settings that differ from the defaults, in a line. */
export function summarise(schema: Schema, given: Settings): string {
  const settings = withDefaults(schema, given);
  const changed = fieldsOf(schema).filter(([name, field]) => describe(settings[name]) !== describe(field.default));
  const told = changed.map(
    ([name, field]) =>
      specialName(field, settings[name]) ?? `${labelOf(name, field)}: ${withUnit(field, settings[name])}`,
  );
  return told.join(" · ");
}
