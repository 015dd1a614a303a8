import type { GamePage } from "./contract";

/** The game behind "Play the AI", quick match and the tutorial. */
export const FEATURED_GAME = "sporefield";

const FOLDERS = new Map([
  ["sporefield", "spore"],
  ["slime", "slime"],
]);

/** A game's own page, or null if it has none. */
export async function loadOwnPage(game: string): Promise<GamePage | null> {
  const folder = FOLDERS.get(game);
  return folder ? (await import(`./${folder}/index.ts`)).default : null;
}
