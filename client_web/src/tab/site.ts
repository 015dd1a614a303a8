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
  /** By theme. */
  accent: Record<string, { accent: string; soft: string }> | null;
}

interface Site {
  title: string;
  /** The games on offer, the featured one first. */
  games: string[];
  guests: boolean;
  accounts: boolean;
  /** The operator's own page for signing in. */
  sign_in_url?: string;
  /** The operator's own app. */
  home_url?: string;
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

/** The way back to the operator's own app, if there is one. */
export const wayBack = site.home_url && {
  href: site.home_url,
  text: `Back to ${new URL(site.home_url).hostname.replace(/^www\./, "")}`,
};

/** For tokens.css. The content security policy allows no inline style sheet, but it does allow this. */
export function takeAccent(): void {
  const { style } = document.documentElement;
  for (const [theme, { accent, soft }] of Object.entries(featured.accent ?? {})) {
    style.setProperty(`--${theme}-accent`, accent);
    style.setProperty(`--${theme}-accent-soft`, soft);
  }
}
