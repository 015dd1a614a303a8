import { findGame, useGame } from "../net/catalog";
import { useRequest } from "../net/useRequest";
import { Observable, useValue } from "../state/observable";
import { loadOf, versionOf } from ".";
import type { GamePage } from "./page";

const UNKNOWN = new Observable<GamePage | undefined>(undefined);

/** The page of that version of the game, or of today's. It is undefined while it loads. */
export function useGamePage(game: string, version?: number | null): { page?: GamePage; error?: Error } {
  const info = useGame(game);
  const page = useValue(info ? loadOf(versionOf(info, version)).page : UNKNOWN);
  const { error } = useRequest(() => findGame(game), [game]);
  return { page, error: info ? undefined : error };
}
