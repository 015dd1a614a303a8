import { findGame } from "../net/catalog";
import type { GameInfo } from "../net/protocol";
import { Observable } from "../state/observable";
import { reloadSparingly } from "../tab/reload";
import { reportFault } from "./faults";
import { inTime, loadFolder } from "./folder";
import { type GamePage, PLAIN, pageOf } from "./page";

type Version = Pick<GameInfo, "version" | "actions" | "page">;

/** The rules that a match of that version is played by. Without such an older one, they are today's. */
export function versionOf(info: GameInfo, version?: number | null): Version {
  return info.older?.find((old) => old.version === version) ?? info;
}

interface Load {
  address?: string;
  version?: number;
  /** Undefined at first. A page that comes too late still takes the plain page's place. */
  page: Observable<GamePage | undefined>;
  /** Once there is a page to show. */
  settled?: Promise<unknown>;
}

const loads: Load[] = [];
const NONE: Load = { page: new Observable<GamePage | undefined>(PLAIN) };

function failed(error: unknown): GamePage {
  reportFault(error);
  return { ...PLAIN, failure: { error } };
}

async function fetchPage(address: string): Promise<GamePage> {
  if (loads.some((load) => load.address === address)) {
    // A deploy has put another version at this address, and a browser keeps a module until it reloads.
    reloadSparingly();
    throw new Error("The game has been updated.");
  }
  return pageOf(await loadFolder(address));
}

/** Starts to load the page, the first time that it is asked for. */
export function loadOf({ page: address, version }: Version): Load {
  if (!address) return NONE;
  const known = loads.find((load) => load.address === address && load.version === version);
  if (known) return known;
  const page = new Observable<GamePage | undefined>(undefined);
  const arrival = fetchPage(address).then((loaded) => page.set(loaded));
  const settled = inTime(arrival, `Loading ${address}`).catch((error) => page.set(failed(error)));
  const load = { address, version, page, settled };
  loads.push(load);
  return load;
}

/** Fetches the game's page ahead of its match. */
export async function loadGamePage(game: string): Promise<void> {
  await loadOf(await findGame(game)).settled;
}
