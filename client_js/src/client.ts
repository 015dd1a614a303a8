import { type Address, readAddress } from "./address.js";
import type { Status as StatusWith } from "./connection.js";
import { ClientError, noLongerIn } from "./errors.js";
import { Feed } from "./feed.js";
import { Following, type List } from "./following.js";
import type { GameTypes, SettingsOf } from "./game.js";
import { type ClientOptions, Link } from "./link.js";
import {
  type AnswerTo,
  type FieldsOf,
  type Message,
  newKey,
  type Requests,
  type Settings,
  type State,
} from "./protocol.js";
import { Room } from "./room.js";

export type Status = StatusWith<"closed">;
export type Urls = string | URL | readonly (string | URL)[];

type Fields<Type extends keyof Requests> =
  Record<never, never> extends FieldsOf<Type> ? [fields?: FieldsOf<Type>] : [fields: FieldsOf<Type>];

/** Connects to a site, and resolves once it has greeted the player. */
export async function connect(urls: Urls, options: ClientOptions = {}): Promise<Client> {
  return new Client(urls, options).connect();
}

/** One player's presence on a site, across any number of sockets and nodes. */
export class Client {
  private readonly addresses: Address[];
  private readonly link: Link;
  private readonly joined = new Map<string, Room>();
  private readonly lists = new Map<List, () => void>();
  /** Whether a state for an unknown room may be the answer to a `create` or a `join`, and not just late. */
  private entering = 0;

  /** `urls` is one address, or several nodes of one site. An invite link will do. */
  constructor(urls: Urls, options: ClientOptions = {}) {
    const given = [urls].flat();
    this.addresses = (given.length ? given : [""]).map(readAddress);
    this.link = new Link(
      this.addresses.map(({ socket }) => socket),
      options,
    );
    this.link.pushes.subscribe((push) => push.type === "state" && this.adopt(push));
  }

  /** The player's id. */
  get player(): string {
    return this.link.greeting.value?.player ?? "";
  }

  get name(): string {
    return this.link.name ?? "";
  }

  /** The secret that resumes this player. */
  get token(): string {
    return this.link.token ?? "";
  }

  /** The `sub` of the player's account, or null for a guest. */
  get user(): string | null {
    return this.link.greeting.value?.user ?? null;
  }

  /** The joined rooms, by code. */
  get rooms(): ReadonlyMap<string, Room> {
    return this.joined;
  }

  /** The server's time, in Unix milliseconds. */
  get now(): number {
    return this.link.clock.now();
  }

  /** The socket that is in use, or is being tried. */
  get url(): string {
    return this.link.url;
  }

  get connected(): boolean {
    return this.link.live !== null;
  }

  /** How many sockets have been greeted so far. */
  get connections(): number {
    return this.link.connections;
  }

  /** What to tell the player. It becomes `offline` only when a break has lasted 2 s. */
  get status(): Status {
    return this.link.status.value;
  }

  async connect(): Promise<this> {
    await this.link.begin();
    return this;
  }

  /** Hangs up. Seats are kept, and `token` can resume them. */
  async close(): Promise<void> {
    this.link.end(new ClientError("closed", "This client has been closed."));
  }

  /** Calls `listener` whenever `status` changes. Returns a function that stops it. */
  onStatus(listener: (status: Status) => void): () => void {
    return this.link.status.subscribe(listener);
  }

  /** Calls `observer` with every message from the server, once it is applied. Returns a function that stops it. */
  observe(observer: (message: Message) => void): () => void {
    return this.link.messages.subscribe(observer);
  }

  /** Opens one room, however often the request has to be sent. The player is its host, in seat 0. */
  create<Game extends GameTypes = GameTypes>(
    game: string,
    settings?: Partial<SettingsOf<Game>> | null,
    options: { private?: boolean; key?: string } = {},
  ): Promise<Room<Game>> {
    const key = options.key || newKey();
    return this.enter("create", { game, settings: { ...settings } as Settings, private: options.private, key });
  }

  /** Joins by code or link. Without one, joins the room of the invite link that was given as an address. */
  async join<Game extends GameTypes = GameTypes>(
    room?: string | null,
    options: { watch?: boolean } = {},
  ): Promise<Room<Game>> {
    const named = room || this.addresses.find((address) => address.room)?.room;
    if (!named) throw new ClientError("bad_address", "The address names no room. An invite link ends in /r/<room>.");
    return this.enter("join", { room: named, watch: options.watch });
  }

  /** Sends any request, again if need be, and resolves to its `ok`. */
  request<Type extends keyof Requests>(type: Type, ...[fields]: Fields<Type>): Promise<AnswerTo<Type>> {
    // Or the next connection would sign in again.
    if (type === "sign_out") this.link.jwt = null;
    return this.link.patiently(type, (signal) => this.send(type, { ...fields } as FieldsOf<Type>, signal));
  }

  /**
   * Calls `listener` with a list of rooms now and whenever it changes, across reconnects, in place of any earlier
   * listener to that list. Resolves to a function that stops it.
   */
  async follow<Kind extends List>(
    list: Kind,
    listener: (list: AnswerTo<Kind>) => void,
    fields?: FieldsOf<`follow_${Kind}`>,
  ): Promise<() => void> {
    // Following never gives up, so this is where a wrong game is refused.
    await this.link.patiently(list, (signal) => this.link.request<List>(list, { ...fields }, signal));
    if (this.link.failure) throw this.link.failure;
    this.lists.get(list)?.();
    const following = new Following(this.link, list, { wanted: () => true, receive: listener }, fields);
    const stop = () => {
      following.stop();
      stopAtEnd();
    };
    const stopAtEnd = this.link.endings.subscribe(stop);
    this.lists.set(list, stop);
    following.review();
    return stop;
  }

  private async send<Type extends keyof Requests>(type: Type, fields: FieldsOf<Type>, signal: AbortSignal) {
    const enters = type === "create" || type === "join";
    const key = type === "create" || type === "act" ? { key: (fields as { key?: string }).key || newKey() } : {};
    if (enters) this.entering += 1;
    try {
      const answer = await this.link.request(type, { ...fields, ...key }, signal);
      // If a state or an update follows the reply, it comes before this answer.
      if (enters && !this.shows(answer as AnswerTo<"join">)) await this.link.request("ping", {}, signal);
      return answer;
    } finally {
      if (enters) this.entering -= 1;
    }
  }

  private shows({ room, seat = null }: AnswerTo<"join">): boolean {
    return this.joined.has(room) && (seat === null || this.joined.get(room)?.seat === seat);
  }

  private enter<Game extends GameTypes, Type extends "create" | "join">(type: Type, fields: FieldsOf<Type>) {
    return this.link.patiently(type, async (signal) => {
      for (;;) {
        const { connections } = this;
        const { room: code } = await this.send(type, fields, signal);
        const room = this.joined.get(code);
        if (room) return room as unknown as Room<Game>;
        // Otherwise the state may have been lost with its socket.
        if (this.connections === connections) throw noLongerIn(code, "you have left it, or it has closed");
      }
    });
  }

  private adopt(state: State): void {
    if (this.joined.has(state.room) || !this.entering) return;
    const feed = new Feed(this.link, state.room, true);
    const stopAtEnd = this.link.endings.subscribe(() => feed.close(feed.ending.value));
    feed.ending.subscribe(() => {
      this.joined.delete(state.room);
      stopAtEnd();
    });
    this.joined.set(state.room, new Room(this, this.link, feed));
    feed.receive(state);
  }
}
