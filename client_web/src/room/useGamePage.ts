import { loadChunk } from "../app/lazy";
import { loadGamePage } from "../games";
import type { GamePage } from "../games/contract";
import { useRequest } from "../net/useRequest";

export function useGamePage(game: string): { page?: GamePage; error?: Error } {
  const { value, error } = useRequest(() => loadChunk(() => loadGamePage(game)), [game]);
  return { page: value, error };
}
