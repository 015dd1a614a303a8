import { useGame, useGames } from "../net/catalog";
import { useRequest } from "../net/useRequest";
import { loadedPage, loadPage, versionOf } from ".";
import { type GamePage, PLAIN } from "./page";

/** The page of that version of the game, or of today's. It is undefined while it loads. */
export function useGamePage(game: string, version?: number | null): { page?: GamePage; error?: Error } {
  const info = useGame(game);
  const missing = useGames().length > 0 && !info;
  const wanted = info && versionOf(info, version);
  const key = `${wanted?.page} ${wanted?.version}`;
  const { value, error } = useRequest(async () => ({ key, page: wanted && (await loadPage(wanted)) }), [key]);
  if (missing) return { page: PLAIN };
  return { page: (wanted && loadedPage(wanted)) ?? (value?.key === key ? value.page : undefined), error };
}
