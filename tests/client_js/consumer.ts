// It is only type-checked: against the packed types, and those made from `sporefield schema sporefield`.
import { ClientError, connect, type Room } from "sporefield-client";
import type { Game } from "./spore.js";

interface Spore extends Game {
  match: { turn: number };
}

const client = await connect(["localhost:8765", new URL("https://example.org")], { jwt: async () => "jwt" });
const room = await client.create<Spore>("sporefield", { grid_size: 9 }, { private: true });
const untyped: Room = await client.join("ACDEF", { watch: true });

export const seq: number = await room.act({ type: "move", place: 3 }, { phaseId: room.phaseId });
export const turn: number = (await room.waitFor(({ view }) => view.match)).turn;
export const size: number | undefined = room.view.settings.grid_size;
export const now: number = (await client.request("ping")).now;
export const heard: (string | number)[] = [];

await room.act({ type: "configure", settings: { terrain: "rocks" } });
await untyped.act({ type: "anything", at: "all" });
await client.follow("rooms", ({ rooms }) => rooms.map(({ free }) => heard.push(free)), { game: "sporefield" });
untyped.subscribe(({ events, view }) => events.map(({ kind }) => [kind, view.match?.anything]));
room.subscribe(({ events }) => {
  for (const event of events) {
    if (event.kind === "spread") heard.push(...event.claims.map(([cell, seat]) => cell + seat));
    if (event.kind === "chat") heard.push(event.text);
    // @ts-expect-error: only some events have a seat
    heard.push(event.seat);
  }
});

// @ts-expect-error: no such setting
await client.create<Spore>("sporefield", { colour: "red" });
// @ts-expect-error: a place is a number
await room.act({ type: "move", place: "here" });
// @ts-expect-error: another game's action
await room.act({ type: "steer" });
// @ts-expect-error: it needs a game
await client.request("leaderboard");
// @ts-expect-error: no such code
export const late = (error: unknown) => error instanceof ClientError && error.code === "stale";
