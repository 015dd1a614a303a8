import { findGame } from "../net/catalog";
import type { GameInfo } from "../net/protocol";
import { reloadSparingly } from "../tab/reload";
import { reportFault } from "./faults";
import { loadFolder } from "./folder";
import { type GamePage, PLAIN, pageOf } from "./page";

type Version = Pick<GameInfo, "version" | "actions" | "page">;

/** The rules that a match of that version is played by. Without such an older one, they are today's. */
export function versionOf(info: GameInfo, version?: number | null): Version {
  return info.older?.find((old) => old.version === version) ?? info;
}

const loads = new Map<string, { version?: number; loading: Promise<GamePage>; page?: GamePage }>();

/** The page, if it needs no waiting for. */
export function loadedPage({ page, version }: Version): GamePage | undefined {
  const load = page ? loads.get(page) : { version, page: PLAIN };
  return load?.version === version ? load?.page : undefined;
}

function failed(error: unknown): GamePage {
  reportFault(error);
  return { ...PLAIN, failure: { error } };
}

export async function loadPage({ page: address, version }: Version): Promise<GamePage> {
  if (!address) return PLAIN;
  const known = loads.get(address);
  if (known && known.version === version) return known.loading;
  if (known) {
    // A deploy has put another version at this address, and a browser keeps a module until it reloads.
    reloadSparingly();
    return failed(new Error("The game has been updated."));
  }
  const loading = loadFolder(address).then(pageOf, failed);
  loads.set(address, { version, loading });
  const page = await loading;
  loads.set(address, { version, loading, page });
  return page;
}

/** The game's own page, or the plain one. */
export async function loadGamePage(game: string): Promise<GamePage> {
  return loadPage(versionOf(await findGame(game)));
}
