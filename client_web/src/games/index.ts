import type { GamePage } from "./contract";

/** The game on the first screen: behind "Play the AI", quick match and the tutorial. */
export const FEATURED = {
  game: "sporefield",
  headline: "Grow a colony. Take the field.",
  pitch: "Everyone plants a spore in secret, then all colonies spread at once. A match takes minutes, with no sign-up.",
};

interface Registration {
  folder: string;
  /** Settings for a one-click match, where the defaults would not suit one. */
  alone?: Record<string, unknown>;
}

const REGISTRY = new Map<string, Registration>([
  ["sporefield", { folder: "spore", alone: { turn_seconds: 0 } }],
  ["slime", { folder: "slime" }],
]);

export function settingsAlone(game: string): Record<string, unknown> {
  return REGISTRY.get(game)?.alone ?? {};
}

/** A game's own page, or the generic one. */
export async function loadGamePage(game: string): Promise<GamePage> {
  const folder = REGISTRY.get(game)?.folder ?? "generic";
  return (await import(`./${folder}/index.ts`)).default;
}
