import { useEffect } from "preact/hooks";
import { Observable, useValue } from "../state/observable";
import { connection } from "./connection";
import { type GameInfo, refusedAs } from "./protocol";

const RETRY_MS = 2000;
const games = new Observable<GameInfo[]>([]);
/** Games that the site does not offer, and whose replays and running matches still open. */
const unlisted = new Observable<GameInfo[]>([]);
const askedFor = new Map<string, Promise<GameInfo | undefined>>();

/** Asks on every connection, since a deploy may have installed a game. */
export function followCatalog(): void {
  const ask = () =>
    connection.request("games", {}).then(
      (answer) => JSON.stringify(answer.games) === JSON.stringify(games.value) || games.set(answer.games),
      () => setTimeout(ask, RETRY_MS),
    );
  connection.greeting.subscribe(() => {
    askedFor.clear();
    ask();
  });
}

/** The games on offer: none until the server has answered. */
export function useGames(): GameInfo[] {
  return useValue(games);
}

function findUnlisted(id: string): Promise<GameInfo | undefined> {
  const ask = async () => {
    try {
      const info = named(id, (await connection.request("games", { game: id })).games);
      if (info) unlisted.set([info, ...unlisted.value.filter(({ game }) => game !== id)]);
      return info;
    } catch (error) {
      if (refusedAs(error, "not_found")) return undefined;
      askedFor.delete(id);
      throw error;
    }
  };
  const answer = askedFor.get(id) ?? ask();
  askedFor.set(id, answer);
  return answer;
}

function named(id: string | undefined, among: GameInfo[]): GameInfo | undefined {
  return among.find(({ game }) => game === id);
}

export function useGame(id: string | undefined): GameInfo | undefined {
  const [offered, others, greeting] = [useGames(), useValue(unlisted), useValue(connection.greeting)];
  const isUnlisted = offered.length > 0 && !named(id, offered);
  useEffect(() => {
    let retry: number | undefined;
    const ask = () => {
      if (!id || !isUnlisted) return;
      findUnlisted(id).catch(() => {
        retry = setTimeout(ask, RETRY_MS);
      });
    };
    ask();
    return () => clearTimeout(retry);
  }, [id, isUnlisted, greeting]);
  return named(id, offered) ?? named(id, others);
}

export async function findGame(id: string): Promise<GameInfo> {
  const info = named(id, games.value) ?? (await findUnlisted(id));
  if (!info) throw new Error("That game is not installed on this server.");
  return info;
}

/** Asks that game's queries without a room. */
export function queryOf(game: string) {
  return async <Answer>(name: string, args?: object) =>
    (await connection.request("query", { game, name, args })).answer as Answer;
}
