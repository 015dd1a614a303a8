// What a game's own page and the site give each other. docs/reference/game-page.md says the same for authors.
import type { GameEvent, Moment, RoomView } from "../net/view";

export type { GameEvent, Moment, Outcome, RoomView, Seat } from "../net/view";

/** What the page around a game gives it, live or in a replay. It stays the same object while mounted. */
export interface GameLink<Match = unknown, Settings = Record<string, unknown>> {
  /** The server's Unix milliseconds; in a replay, the time under the playhead. */
  now(): number;
  /** Half the measured round trip, in milliseconds. */
  lag(): number;
  /** Resolves to whether it was accepted. It is retried across reconnects, and a refusal is shown in words,
   * except that `quiet` keeps silent about one that only came too late for its phase. */
  act(
    action: { type: string; [field: string]: unknown },
    phaseId?: unknown,
    options?: { quiet?: boolean },
  ): Promise<boolean>;
  /** Whether the server's clock is really running towards this deadline. Ask before acting for the player. */
  confirmDeadline(deadline: number): Promise<boolean>;
  /** Rejects with an Error whose message a player can read. */
  query<Answer>(name: string, args?: object): Promise<Answer>;
  /** Hears every moment, though a render may skip some. `before` is null after a jump (a resync, a scrub). */
  subscribe(listener: (now: Moment<Match, Settings>, before: Moment<Match, Settings> | null) => void): () => void;
  /** The events of recent commits up to the current one, oldest first: what a reloaded page has missed. */
  pastEvents(): Promise<GameEvent[]>;
  /** Says it to a screen reader. */
  announce(text: string): void;
}

/** What the site does for any part of a page. Every part finds it in its props, as `site`. */
export interface SiteServices {
  /** Shows a short notice. */
  toast(text: string): void;
  /** Shows why something failed, such as a query. */
  complain(error: unknown): void;
  /** Whether the player wants sound. */
  soundOn(): boolean;
  /** A new element with the seat's colour and shape, as in the players' list. */
  seatMark(seat: number): SVGElement;
  /** Ignores a second press of this key or spot, as the site does for buttons and links by itself. */
  guardPress(press: MouseEvent | KeyboardEvent): void;
  /** Keeps the second half of a double click off a modal dialog that has just opened. */
  guardDialog(dialog: HTMLElement): void;
}

export interface BoardProps<Match = unknown, Settings = Record<string, unknown>> {
  moment: Moment<Match, Settings>;
  /** The viewer's seat; null when watching and in a replay. */
  seat: number | null;
  /** What the site calls each seat's player, with namesakes told apart. */
  names: string[];
  link: GameLink<Match, Settings>;
  replay: boolean;
  online: boolean;
  /** The coach's conclusion, in a replay that has been analysed. */
  analysis?: unknown;
  /** In a replay: how many times faster than usual to animate. */
  speed?: number;
  /** In a replay: the seat that the viewer had in that match, if any. */
  ownSeat?: number | null;
  /** In a replay: starts a private match with these settings, in that seat, with the AI in the others. */
  tryAgain?(settings: Settings, seat: number): Promise<void>;
  /** Call with true while an animation plays: the page holds back the result, and a replay waits. */
  setBusy(busy: boolean): void;
}

export interface ReplayProps<Match = unknown, Settings = Record<string, unknown>> {
  moments: Moment<Match, Settings>[];
  index: number;
  seek(index: number): void;
  /** Scrolls to the board, which on a phone is a screen above the panel. */
  showBoard(): void;
  analysis?: unknown;
  ownSeat: number | null;
}

/** `query` asks the game without a room. */
export type PreviewProps<Settings = Record<string, unknown>> = { settings: Settings } & Pick<GameLink, "query">;

/** `play` starts a match against the AI. */
export type TutorialProps = Pick<GameLink, "query" | "announce"> & { play(): void };

export interface Mounted<Props> {
  update?(props: Props & { site: SiteServices }): unknown;
  unmount?(): unknown;
}

/** Draws one part of a page into an empty element, which is then its own. */
export type Mount<Props = object> = (
  element: HTMLElement,
  props: Props & { site: SiteServices },
) => Mounted<Props> | undefined | Promise<Mounted<Props> | undefined>;

/** What a game's `index.js` may say besides what it draws. */
export interface PageFacts<Match = unknown, Settings = Record<string, unknown>> {
  /** Whether all seats move at once now, so that one which is not waited for has moved. */
  simultaneous?(view: RoomView<Match, Settings>): boolean;
  /** True where `deadline` is not a time limit for the viewer, so that no clock is drawn from it. */
  noClock?(view: RoomView<Match, Settings>, seat: number | null): boolean;
  /** Whether a replay's scrubber stops here. Without it, every moment is a stop, played in real time. */
  isStop?(moment: Moment<Match, Settings>): boolean;
  /** A few words on how the match ended, under the result's headline. */
  explainOutcome?(view: RoomView<Match, Settings>): string | undefined;
  /** Such as "The wolves win", in place of the winners' names. A winner still reads "You win!" */
  headline?(view: RoomView<Match, Settings>): string | undefined;
}

/** The exports of a game's `index.js`. */
export interface PageModule<Match = unknown, Settings = Record<string, unknown>> extends PageFacts<Match, Settings> {
  /** Fills the room's main area during and after a match, with the game's own controls and status. */
  mount: Mount<BoardProps<Match, Settings>>;
  /** Style sheets in the game's folder. They apply while any part is on the screen. */
  styles?: string | string[];
  /** The rules in a few lines. */
  mountRules?: Mount;
  /** Beside the settings in the lobby. */
  mountPreview?: Mount<PreviewProps<Settings>>;
  /** At `/learn`. */
  mountTutorial?: Mount<TutorialProps>;
  /** Under a replay's scrubber: graphs, and the coach's findings once there are any. */
  mountReplayPanel?: Mount<ReplayProps<Match, Settings>>;
}
