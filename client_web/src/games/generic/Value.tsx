import { inWords } from "../../ui/words";

const isSimple = (value: unknown) => value === null || typeof value !== "object";

function asText(value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return value === null || value === undefined ? "–" : String(value);
}

/** Any plain data, nested as it comes. */
export function Value({ value }: { value: unknown }) {
  if (isSimple(value)) return <bdi>{asText(value)}</bdi>;
  const items = value instanceof Uint8Array ? [...value] : value;
  if (Array.isArray(items)) {
    if (items.every(isSimple)) return <bdi>{items.map(asText).join(", ") || "none"}</bdi>;
    return (
      <ol start={0}>
        {items.map((item, index) => (
          <li key={index}>
            <Value value={item} />
          </li>
        ))}
      </ol>
    );
  }
  return (
    <dl class="facts">
      {Object.entries(value as object).map(([name, item]) => (
        <div key={name}>
          <dt>{inWords(name)}</dt>
          <dd>
            <Value value={item} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
