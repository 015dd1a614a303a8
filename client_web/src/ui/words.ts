/** `turn_limit` as "Turn limit". */
export function inWords(identifier: string): string {
  const spaced = identifier.replaceAll("_", " ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/** Our own errors are worded for a player. The browser's and a library's, which have other names, are not. */
export function explain(error: unknown): string {
  const worded = error instanceof Error && ["Error", "ClientError"].includes(error.name);
  return worded ? error.message : "Something went wrong. Please try again.";
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** "A, B and C". Past `most` items, the rest are only counted. */
export function listed(items: string[], most = 4): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} others`] : items;
  return new Intl.ListFormat("en-GB").format(shown);
}

export function minutesAndSeconds(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function dateAndTime(time: number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function signed(change: number): string {
  const whole = Math.round(change);
  return whole < 0 ? `−${-whole}` : `+${whole}`;
}
