import { useId, useState } from "preact/hooks";
import type { Schema } from "../net/protocol";
import { Choice } from "../ui/Choice";
import type { Setting } from "./SettingsList";
import { describe, fromText, labelOf, type Shape, shapeOf, toText } from "./shape";

const MOST_RADIOS = 5;
const LONGEST_SLIDER = 100;

interface Props {
  name: string;
  schema: Schema;
  value: unknown;
  /** While a slider is dragged or text is typed. */
  onDraft(value: unknown): void;
  onChange(value: unknown): void;
}

/** Each option with its name. `labels` for all of them give the order too. */
function namedOptions(options: unknown[], { labels = {} }: Setting): [unknown, string][] {
  const place = (option: unknown) => Object.keys(labels).indexOf(String(option));
  const ordered = options.every((option) => place(option) >= 0)
    ? [...options].sort((a, b) => place(a) - place(b))
    : options;
  return ordered.map((option) => [option, labels[String(option)] ?? describe(option)]);
}

/** One setting, or one field of an action, drawn from its schema. */
export function Field(props: Props) {
  const { name, schema, value, onChange } = props;
  const id = useId();
  const shape = shapeOf(schema);
  const label = labelOf(name, schema);
  const help = schema.description ? `${id}-help` : undefined;
  return (
    <div class="setting">
      {shape.kind === "options" && shape.options.length <= MOST_RADIOS ? (
        <Choice
          label={label}
          options={namedOptions(shape.options, schema)}
          value={value}
          describedBy={help}
          onChange={onChange}
        />
      ) : (
        <div class="field">
          <label class="field-label" for={id}>
            {label}
          </label>
          <Control {...props} id={id} help={help} shape={shape} />
        </div>
      )}
      {help && (
        <p id={help} class="muted small">
          {schema.description}
        </p>
      )}
    </div>
  );
}

function Control(props: Props & { id: string; help?: string; shape: Shape }) {
  const { id, help, shape, value, onDraft, onChange } = props;
  const [typed, setTyped] = useState<string | null>(null);
  const named = { id, "aria-describedby": help };
  if (shape.kind === "boolean") {
    return <input {...named} type="checkbox" checked={value === true} onChange={() => onChange(value !== true)} />;
  }
  if (shape.kind === "options") {
    const options = namedOptions(shape.options, props.schema);
    return (
      <select {...named} class="input" onChange={(event) => onChange(options[event.currentTarget.selectedIndex]?.[0])}>
        {options.map(([option, text]) => (
          <option key={option} selected={option === value}>
            {text}
          </option>
        ))}
      </select>
    );
  }
  const { unit }: Setting = props.schema;
  const numeric = shape.kind === "number";
  const slides = numeric && shape.whole && (shape.max ?? Number.NaN) - (shape.min ?? Number.NaN) <= LONGEST_SLIDER;
  const texting = {
    ...named,
    value: typed ?? toText(value),
    onInput({ currentTarget }: { currentTarget: HTMLInputElement }) {
      setTyped(currentTarget.value);
      onDraft(fromText(shape, currentTarget.value));
    },
    onChange({ currentTarget }: { currentTarget: HTMLInputElement }) {
      setTyped(null);
      onChange(fromText(shape, currentTarget.value));
    },
  };
  if (!numeric) return <input {...texting} class="input grow" dir="auto" autocomplete="off" />;
  return (
    <div class="number-field">
      {slides && (
        <input
          type="range"
          aria-label={`${labelOf(props.name, props.schema)}, slider`}
          min={shape.min}
          max={shape.max}
          value={Number(value)}
          onInput={(event) => onDraft(event.currentTarget.valueAsNumber)}
          onChange={(event) => onChange(event.currentTarget.valueAsNumber)}
        />
      )}
      <input {...texting} class="input" type="number" min={shape.min} max={shape.max} step={shape.whole ? 1 : "any"} />
      {unit && <span class="muted">{unit}</span>}
    </div>
  );
}
