import { loadGamePage } from "../games";
import { findGame } from "../net/catalog";
import { createRoom, playAgainstAi } from "../player/alone";
import { findProgress } from "../player/ladder";
import { allowsSeats } from "../schema/seats";
import { navigate } from "../tab/router";
import { homeOf } from "../tab/site";

/** A game that is for one by default gets seats for friends. The host can start with those that are filled. */
export async function openRoom(game: string, isPrivate: boolean): Promise<void> {
  const info = await findGame(game);
  const seats =
    info.settings.properties?.seats?.default === 1 ? [4, 3, 2].find((n) => allowsSeats(info, n)) : undefined;
  navigate(`/r/${await createRoom(game, isPrivate, seats ? { seats } : undefined)}`);
}

/** Straight to a board: a private room, the other seats filled with AI (the next level, unless named), and started. */
export async function playAlone(game: string, level?: string): Promise<void> {
  const [info, next] = await Promise.all([
    findGame(game),
    level ??
      findProgress(game).then(
        (progress) => progress?.next,
        () => undefined,
      ),
    loadGamePage(game),
  ]);
  const { alone = {}, seats = 1 } = homeOf(game) ?? {};
  const rivals = Array<string>(seats - 1).fill(next ?? info.levels[0]?.level ?? "");
  await playAgainstAi(game, alone, [null, ...rivals]);
}

/** Whether one person can begin a match with nobody else. */
export function playableAlone(game: string): boolean {
  const home = homeOf(game);
  return home !== undefined && (home.ai || home.seats === 1);
}
