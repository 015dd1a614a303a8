// Fetches what is in a game's folder: its `index.js`, and the style sheets that it names.
import { connection } from "../net/connection";
import type { PageModule } from "./contract";

const LOAD_SECONDS = 8;

export interface Folder {
  /** Ends with a slash. */
  address: string;
  module: PageModule;
  /** Applies the style sheets, until every caller has called the function that it got back. */
  dress(): () => void;
}

/** A sheet that is loaded but not applied. `disabled` would fetch it again each time. */
const NO_MEDIA = "not all";

export function inTime<Value>(work: Promise<Value>, what: string): Promise<Value> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error(`${what} took over ${LOAD_SECONDS} seconds.`)),
      LOAD_SECONDS * 1000,
    );
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function loadSheet(address: URL): Promise<HTMLLinkElement> {
  return new Promise((resolve, reject) => {
    const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", media: NO_MEDIA, href: address });
    sheet.onload = () => resolve(sheet);
    sheet.onerror = () => {
      sheet.remove();
      reject(new TypeError(`The style sheet ${address.pathname} could not be loaded.`));
    };
    document.head.append(sheet);
  });
}

async function fetchFolder(entry: URL): Promise<Folder> {
  const module: PageModule = await import(entry.href);
  if (typeof module.mount !== "function") throw new Error(`${entry.pathname} exports no function named mount.`);
  const sheets = await Promise.all([module.styles ?? []].flat().map((name) => loadSheet(new URL(name, entry))));
  let wearers = 0;
  const count = (change: number) => {
    wearers += change;
    for (const sheet of sheets) sheet.media = wearers ? "all" : NO_MEDIA;
  };
  const dress = () => {
    count(1);
    return () => count(-1);
  };
  return { address: new URL(".", entry).href, module, dress };
}

export async function loadFolder(page: string): Promise<Folder> {
  const entry = new URL(page, location.href);
  try {
    return await fetchFolder(entry);
  } catch (error) {
    // A failed fetch is a TypeError, and may be the fault of the network or of one node in a deploy.
    if (!(error instanceof TypeError)) throw error;
    await connection.request("ping", {});
    // A browser never fetches a failed module again at the same address.
    entry.search = "again";
    return await fetchFolder(entry);
  }
}
