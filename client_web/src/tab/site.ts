// What the server has written into the HTML, so that the first screen need not wait for the socket.

/** How the home page shows a game. */
export interface GameHome {
  game: string;
  title: string;
  headline: string;
  pitch: string;
  /** Settings for a one-click match, where the defaults would not suit one. */
  alone: Record<string, unknown>;
  /** Of that match. */
  seats: number;
  ai: boolean;
  cooperative: boolean;
  quick_match_seats: number | null;
  tutorial: boolean;
  icon: string | null;
  picture: string | null;
}

interface Site {
  title: string;
  /** The games on offer, the featured one first. */
  games: string[];
  guests: boolean;
  accounts: boolean;
  /** The operator's own page for signing in. */
  sign_in_url?: string;
}

const read = (name: string) => JSON.parse(document.querySelector<HTMLMetaElement>(`meta[name=${name}]`)?.content ?? "");

const homes: [GameHome, ...GameHome[]] = read("homes");

export const site = {
  ...(read("site") as Site),
  icon: document.querySelector("link[rel=icon]")?.getAttribute("href") ?? "",
};

/** The game on the first screen: behind "Play the AI", quick match and the tutorial. */
export const [featured, ...others] = homes;

export function homeOf(game: string): GameHome | undefined {
  return homes.find((home) => home.game === game);
}
