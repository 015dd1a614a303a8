import { useMemo, useState } from "preact/hooks";
import { queryOf } from "../../net/catalog";
import type { Schema, Settings } from "../../net/protocol";
import { Field } from "../../schema/Field";
import { SettingsList, settingsInUse } from "../../schema/SettingsList";
import { labelOf, shapeOf } from "../../schema/shape";
import { Button } from "../../ui/Button";
import { attempt } from "../../ui/notices";
import type { Here } from "../common/context";

function isAdjustable(schema: Schema): boolean {
  const shape = shapeOf(schema);
  return shape.kind !== "options" || shape.options.length > 1;
}

// Half-typed text must not reach a game's preview.
function isInRange(schema: Schema, value: unknown): boolean {
  const shape = shapeOf(schema);
  if (shape.kind !== "number") return shape.kind === "options" || shape.kind === "boolean";
  if (typeof value !== "number" || (shape.whole && !Number.isInteger(value))) return false;
  return value >= (shape.min ?? value) && value <= (shape.max ?? value);
}

/** The settings beside the game's preview. The host's change shows at once, and goes back if it is refused. */
export function Setup({ here }: { here: Here }) {
  const { room, view, info, page, isHost } = here;
  const [drafts, setDrafts] = useState<Settings>({});
  const query = useMemo(() => queryOf(info.game), [info.game]);
  const shown = isHost ? { ...view.settings, ...drafts } : view.settings;
  const fields = settingsInUse(info.settings, shown).filter(([, schema]) => isAdjustable(schema));
  const draft = (name: string, schema: Schema, value: unknown) => {
    if (isInRange(schema, value)) setDrafts((old) => ({ ...old, [name]: value }));
  };
  const change = async (name: string, schema: Schema, value: unknown) => {
    draft(name, schema, value);
    const accepted = await attempt(room.act({ type: "configure", settings: { [name]: value } }));
    setDrafts(({ [name]: latest, ...rest }) =>
      accepted && latest !== undefined && latest !== value ? { ...rest, [name]: latest } : rest,
    );
  };
  return (
    <section class="setup panel" aria-labelledby="settings-title">
      <div class="stack">
        <h2 id="settings-title">Settings</h2>
        {isHost &&
          fields.map(([name, schema]) =>
            schema.preset ? (
              <p key={name} class="row">
                <span>
                  <b>{labelOf(name, schema)}:</b> {schema.preset}
                </span>
                <Button kind="small" onClick={() => change(name, schema, null)}>
                  Clear
                </Button>
              </p>
            ) : (
              <Field
                key={name}
                name={name}
                schema={schema}
                value={shown[name]}
                onDraft={(value) => draft(name, schema, value)}
                onChange={(value) => change(name, schema, value)}
              />
            ),
          )}
        {(!isHost || !fields.length) && <SettingsList schema={info.settings} settings={shown} />}
      </div>
      {page.Preview && (
        <div class="preview">
          <page.Preview settings={shown} query={query} />
        </div>
      )}
    </section>
  );
}
