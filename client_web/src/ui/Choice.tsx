import { useId } from "preact/hooks";

interface Props<Value> {
  label: string;
  options: [value: Value, text: string][];
  value: Value;
  describedBy?: string;
  onChange(value: Value): void;
}

/** A row of radio buttons, for a handful of options. */
export function Choice<Value>({ label, options, value, describedBy, onChange }: Props<Value>) {
  const name = useId();
  return (
    <div class="field" role="radiogroup" aria-labelledby={name} aria-describedby={describedBy}>
      <span id={name} class="field-label">
        {label}
      </span>
      <div class="choice">
        {options.map(([option, text]) => (
          <label key={text}>
            <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
            <span>{text}</span>
          </label>
        ))}
      </div>
    </div>
  );
}
