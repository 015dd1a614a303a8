import { findGame, useGame } from "../net/catalog";
import { useRequest } from "../net/useRequest";
import { loadedPage, loadPage, versionOf } from ".";
import type { GamePage } from "./page";

/** The page of that version of the game, or of today's. It is undefined while it loads. */
export function useGamePage(game: string, version?: number | null): { page?: GamePage; error?: Error } {
  const info = useGame(game);
  const wanted = info && versionOf(info, version);
  const key = `${game} ${wanted?.page} ${wanted?.version}`;
  const load = async () => ({ key, page: await loadPage(wanted ?? versionOf(await findGame(game), version)) });
  const { value, error } = useRequest(load, [key]);
  return { page: (wanted && loadedPage(wanted)) ?? (value?.key === key ? value.page : undefined), error };
}
