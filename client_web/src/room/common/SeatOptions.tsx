// What each seat picks between matches, such as a team.
import { useState } from "preact/hooks";
import type { Seat } from "../../net/view";
import { Field } from "../../schema/Field";
import { valueInWords } from "../../schema/SettingsList";
import { fieldsOf, labelOf } from "../../schema/shape";
import { useDrafts } from "../../schema/useDrafts";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { isolated } from "../../ui/Name";
import type { Here } from "./context";

interface Props {
  here: Here;
  sitter: Seat;
}

export function Picks({ here: { info }, sitter: { options } }: Props) {
  if (!info.seat_options || !options) return null;
  return (
    <p class="seat-picks muted small">
      {fieldsOf(info.seat_options).map(([name, field]) => (
        <span key={name}>
          {labelOf(name, field)}: <bdi>{valueInWords(field, options[name])}</bdi>{" "}
        </span>
      ))}
    </p>
  );
}

/** `seat` is for the host, who picks for an AI. */
function Form({ here: { info, room }, sitter, seat }: Props & { seat?: number }) {
  const whose = seat === undefined ? {} : { seat };
  const { drafts, wired } = useDrafts((options) => room.act({ type: "room.options", options, ...whose }));
  const shown = { ...sitter.options, ...drafts };
  return (
    <>
      {fieldsOf(info.seat_options ?? {}).map(([name, schema]) => (
        <Field key={name} {...wired(name, schema)} value={shown[name]} />
      ))}
    </>
  );
}

export function OwnOptions({ here }: { here: Here }) {
  if (!here.info.seat_options || !here.mine) return null;
  return (
    <fieldset class="own-options stack">
      <legend class="muted small">Your choices</legend>
      <Form here={here} sitter={here.mine} />
    </fieldset>
  );
}

export function PickForAi({ here, sitter, seat }: Props & { seat: number }) {
  const [open, setOpen] = useState(false);
  if (!here.info.seat_options) return null;
  const [only, ...more] = fieldsOf(here.info.seat_options);
  const verb = only && !more.length ? `Set ${labelOf(...only).toLowerCase()}` : "Set options";
  const title = `${verb} for ${sitter.served ? isolated(sitter.name) : sitter.name}`;
  return (
    <>
      <Button kind="small quiet" label={title} onClick={() => setOpen(true)}>
        {verb}
      </Button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          <Form here={here} sitter={sitter} seat={seat} />
          <Button kind="primary" onClick={() => setOpen(false)}>
            Done
          </Button>
        </Dialog>
      )}
    </>
  );
}
