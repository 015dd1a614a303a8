import { useMemo } from "preact/hooks";
import { queryOf } from "../../net/catalog";
import type { Schema } from "../../net/protocol";
import { Field } from "../../schema/Field";
import { SettingsList, settingsInUse } from "../../schema/SettingsList";
import { labelOf, shapeOf } from "../../schema/shape";
import { useDrafts } from "../../schema/useDrafts";
import { Button } from "../../ui/Button";
import type { Here } from "../common/context";

function isAdjustable(schema: Schema): boolean {
  const shape = shapeOf(schema);
  return shape.kind !== "options" || shape.options.length > 1;
}

/** The settings beside the game's preview. */
export function Setup({ here }: { here: Here }) {
  const { room, view, info, page, isHost } = here;
  const { drafts, change, wired } = useDrafts((settings) => room.act({ type: "configure", settings }));
  const query = useMemo(() => queryOf(info.game), [info.game]);
  const shown = isHost ? { ...view.settings, ...drafts } : view.settings;
  const fields = settingsInUse(info.settings, shown).filter(([, schema]) => isAdjustable(schema));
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
              <Field key={name} {...wired(name, schema)} value={shown[name]} />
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
