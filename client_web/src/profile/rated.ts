import { useGames } from "../net/catalog";
import type { GameInfo } from "../net/protocol";

/** The games on offer that have ratings, or null until the server has said. */
export function useRatedGames(): GameInfo[] | null {
  const games = useGames();
  return games.length ? games.filter((info) => info.quick_match && !info.cooperative) : null;
}
