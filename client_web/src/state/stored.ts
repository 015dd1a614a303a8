import { Observable } from "./observable";

const VERSION = 1;

/** A record in the browser's storage, shared by all tabs. Where storage is refused it lasts as long as the tab. */
export class Stored<Fields extends object> extends Observable<Fields> {
  private readonly key: string;

  constructor(
    name: string,
    private readonly defaults: Fields,
  ) {
    super(defaults);
    this.key = `sporefield.${name}`;
    this.refresh();
    addEventListener("storage", (event) => event.key === this.key && this.refresh());
  }

  /** Reads it again, since another tab's write is announced a little late. */
  refresh(): Fields {
    try {
      const saved = JSON.parse(localStorage.getItem(this.key) ?? "null");
      if (saved?.version !== VERSION) return this.value;
      const fields = { ...this.defaults };
      for (const name of Object.keys(fields) as (keyof Fields)[]) {
        if (saved[name]?.constructor === fields[name]?.constructor) fields[name] = saved[name];
      }
      this.set(fields);
    } catch {
      // Blocked or damaged storage leaves what this tab knows.
    }
    return this.value;
  }

  change(fields: Partial<Fields>): void {
    const changed = { ...this.value, ...fields };
    try {
      localStorage.setItem(this.key, JSON.stringify({ version: VERSION, ...changed }));
    } catch {
      // Blocked or full.
    }
    this.set(changed);
  }

  reset(): void {
    this.change(this.defaults);
  }
}
