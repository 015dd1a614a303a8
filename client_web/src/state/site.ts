export interface Site {
  /** Null unless the operator has named the site. */
  title: string | null;
  /** The ids of the games on offer, the featured one first. Empty if the server does not say. */
  games: string[];
  /** Whether people may play without signing in. */
  guests: boolean;
  /** Whether people can sign in. */
  accounts: boolean;
}

const described = document.querySelector<HTMLMetaElement>("meta[name=site]")?.content;

/** What the server wrote into the page, so that it is known before the first render. */
export const site: Site = { title: null, games: [], guests: true, accounts: false, ...JSON.parse(described ?? "{}") };
