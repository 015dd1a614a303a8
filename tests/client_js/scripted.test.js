// What a sound server does not do on demand, so the test plays the server's part over a real socket.
import assert from "node:assert/strict";
import { EventEmitter, on, once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { decode, encode } from "@msgpack/msgpack";
import { applyPatch, Client, ClientError, connect } from "sporefield-client";
import { WebSocketServer } from "ws";

const PLACE = { room: "ACDEF", phase: ["lobby"], phase_id: 1, deadline: null };
const READY = { type: "ready" };

const state = (seq, value) => ({ type: "state", ...PLACE, seq, commit: `c${seq}`, view: { seats: [], value } });
const update = (seq) => ({
  type: "update",
  ...PLACE,
  seq,
  commit: `c${seq}`,
  events: [{ kind: "tick" }],
  patch: [[["value"], seq]],
});

class Puppet {
  hellos = [];
  answersPings = true;
  /** The fields of the `ok`, or an error's code. */
  greet = (hello) => ({ player: "me", name: "Me", token: "secret", now: 0, user: hello.jwt && "ada" });
  #events = new EventEmitter();
  #requests = on(this.#events, "request");

  static async start(t) {
    const puppet = new Puppet();
    const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
    await once(server, "listening");
    server.on("connection", (socket) => {
      puppet.socket = socket;
      socket.on("message", (frame) => puppet.#hear(decode(frame)));
    });
    puppet.url = `127.0.0.1:${server.address().port}`;
    puppet.stop = () => {
      server.close();
      for (const socket of server.clients) socket.terminate();
    };
    t.after(puppet.stop);
    return puppet;
  }

  #hear(request) {
    if (request.type === "hello") {
      this.hellos.push(request);
      const answer = this.greet(request);
      if (typeof answer === "string") this.refuse(request, answer);
      else this.ok(request, answer);
    } else if (request.type !== "ping") this.#events.emit("request", request);
    else if (this.answersPings) this.ok(request, { now: 0 });
  }

  async next() {
    return (await this.#requests.next()).value[0];
  }

  send(...messages) {
    this.socket.send(encode(messages));
  }

  ok({ id }, fields = {}, ...pushed) {
    this.send({ type: "ok", id, ...fields }, ...pushed);
  }

  refuse({ id }, code) {
    this.send({ type: "error", id, code, message: "Not now." });
  }
}

async function connected(t, urls, options) {
  const client = await connect(urls, options);
  t.after(() => client.close());
  return client;
}

async function inRoom(t, options) {
  const puppet = await Puppet.start(t);
  const client = await connected(t, puppet.url, { name: "Me", ...options });
  const joining = client.join("acdef");
  puppet.ok(await puppet.next(), { room: "ACDEF", seat: null }, state(1, 1));
  return { puppet, client, room: await joining };
}

test("an address is read as people give it", () => {
  for (const [typed, socket] of [
    ["http://localhost:8765", "ws://localhost:8765/ws"],
    ["localhost:8765", "ws://localhost:8765/ws"],
    ["\ufeff HTTPS://Example.org/ \n", "wss://example.org/ws"],
    ["wss://example.org", "wss://example.org/ws"],
    ["ws://[::1]:9/games/ws", "ws://[::1]:9/games/ws"],
    [new URL("https://example.org/leaderboard"), "wss://example.org/ws"],
    ["<https://example.org/r/acd%20ef/?from=chat#top>", "wss://example.org/ws"],
  ]) {
    assert.equal(new Client(typed).url, socket);
  }
  for (const typed of ["", [], undefined, "/", "redis://example.org", "example.org:port", "http://[::1", "two words"]) {
    assert.throws(() => new Client(typed), { code: "bad_address", message: /is not a server's address/ });
  }
  assert.throws(() => new Client("ftp://example.org/#jwt=secret"), { message: /^(?!.*secret)/ });
});

test("join() takes the room of the invite link", async (t) => {
  const puppet = await Puppet.start(t);
  await assert.rejects((await connected(t, puppet.url)).join(), { code: "bad_address" });
  const joining = (await connected(t, `${puppet.url}/R/acd%20ef?watch`)).join();
  const request = await puppet.next();
  puppet.refuse(request, "room_full");
  await assert.rejects(joining, (error) => error instanceof ClientError && error.code === "room_full");
  assert.equal(request.room, "ACDEF");
});

test("a patch leaves the old view as it was", () => {
  const old = { a: { b: [1, 2] }, c: 1 };
  const patch = [
    [["a", "b", 1], 5],
    [["d"], {}],
    [["d", "e"], 6],
  ];
  assert.deepEqual(applyPatch(old, patch), { a: { b: [1, 5] }, c: 1, d: { e: 6 } });
  assert.deepEqual(old, { a: { b: [1, 2] }, c: 1 });
});

test("a gap is filled by one join, and a subscriber hears each update once", async (t) => {
  const { puppet, room } = await inRoom(t);
  const seen = [];
  room.subscribe(({ view, events }) => seen.push([view.value, events.length]));
  puppet.send(update(2), update(4), update(5));
  const join = await puppet.next();
  assert.deepEqual([join.type, join.since, join.commit], ["join", 2, "c2"]);
  const passing = room.waitFor(({ seq, view }) => seq === 3 && view);
  puppet.ok(join, {}, update(3), update(4), update(4), { type: "novelty" }, update(5));
  assert.equal((await passing).value, 3);
  const leaving = room.leave();
  const next = await puppet.next();
  puppet.ok(next);
  await leaving;
  assert.equal(next.type, "leave");
  assert.deepEqual(seen.join(" "), "1,0 2,1 3,1 4,1 5,1 5,0");
});

test("a state replaces everything, and ends the wait for a lost commit", async (t) => {
  const { puppet, room } = await inRoom(t);
  const acting = room.act(READY);
  puppet.ok(await puppet.next(), { seq: 2 }, state(0, "after the failover"));
  assert.equal(await acting, 2);
  assert.deepEqual([room.seq, room.view.value], [0, "after the failover"]);
});

test("no call outlasts patience, and one that gave up is not sent again", async (t) => {
  const { puppet, client, room } = await inRoom(t, { patience: 1 });
  const [accepted, unanswered] = [room.act(READY), room.act({ type: "start" })];
  puppet.ok(await puppet.next(), { seq: 2 });
  await puppet.next();
  await assert.rejects(unanswered, { code: "unavailable", message: /“act” after 1 s/ });
  assert.equal(await accepted, 2);
  puppet.socket.close(1012);
  assert.equal((await puppet.next()).type, "join");
  client.request("games").catch(() => {});
  assert.equal((await puppet.next()).type, "games");
});

test("a join whose state was lost with its connection is sent again", async (t) => {
  const puppet = await Puppet.start(t);
  const joining = (await connected(t, puppet.url)).join("acdef");
  const first = await puppet.next();
  puppet.answersPings = false;
  puppet.ok(first, { room: "ACDEF", seat: null });
  puppet.socket.close(1012);
  await once(puppet.socket, "close");
  puppet.answersPings = true;
  puppet.ok(await puppet.next(), { room: "ACDEF", seat: null }, state(1, 1));
  assert.equal((await joining).view.value, 1);
});

for (const [code, order] of [
  ["unavailable", ["ready", "start"]],
  ["rate_limited", ["start", "ready"]],
]) {
  test(`${code} is retried with the same key, and the order is then ${order}`, async (t) => {
    const { puppet, client, room } = await inRoom(t);
    const acting = room.act(READY);
    const first = await puppet.next();
    const refused = new Promise((resolve) => client.observe(({ type }) => type === "error" && resolve()));
    puppet.refuse(first, code);
    await refused;
    const later = room.act({ type: "start" });
    const again = [await puppet.next(), await puppet.next()];
    for (const request of again) puppet.ok(request, { seq: 1 });
    await Promise.all([acting, later]);
    assert.deepEqual(
      again.map(({ action }) => action.type),
      order,
    );
    assert.equal(again[order.indexOf("ready")].key, first.key);
  });
}

test("a limit that does not pass is raised", async (t) => {
  const { puppet, room } = await inRoom(t);
  t.mock.method(Math, "random", () => -1); // It makes every pause 0.
  const acting = assert.rejects(room.act(READY), { code: "rate_limited", message: "Not now." });
  for (let tries = 0; tries < 7; tries++) puppet.refuse(await puppet.next(), "rate_limited");
  await acting;
});

test("it resumes, rejoins and resends, in that order, at its next address", async (t) => {
  const [first, second] = [await Puppet.start(t), await Puppet.start(t)];
  const client = await connected(t, [first.url, second.url], { name: "Me" });
  const creating = client.create("any");
  first.ok(await first.next(), { room: "ACDEF" }, state(1, 1));
  const acting = (await creating).act(READY);
  const { key } = await first.next();
  first.stop();
  const [join, again] = [await second.next(), await second.next()];
  assert.deepEqual([join.type, join.since, join.watch, again.key], ["join", 1, true, key]);
  assert.deepEqual([second.hellos[0].token, second.hellos[0].name], ["secret", undefined]);
  second.ok(again, { seq: 2 }, update(2));
  assert.deepEqual([await acting, client.connections], [2, 2]);
});

test("a link that works in one direction only is given up", async (t) => {
  const { puppet } = await inRoom(t, { heartbeat: 0.25 });
  const chatter = setInterval(() => puppet.send({ type: "novelty" }), 10);
  t.after(() => clearInterval(chatter));
  puppet.answersPings = false;
  assert.equal((await puppet.next()).type, "join");
});

test("a followed list is followed again on each connection, until that is stopped", async (t) => {
  const puppet = await Puppet.start(t);
  const client = await connected(t, puppet.url);
  const lists = [];
  const refused = client.follow("rooms", assert.fail, { game: "none" });
  puppet.refuse(await puppet.next(), "not_found");
  await assert.rejects(refused, { code: "not_found" });
  const following = client.follow("rooms", ({ rooms }) => lists.push(...rooms) === 3 && stop(), { game: "any" });
  puppet.ok(await puppet.next(), { rooms: [] });
  const stop = await following;
  puppet.ok(await puppet.next(), { rooms: [1] });
  puppet.socket.close(1012);
  const again = await puppet.next();
  puppet.ok(again, { rooms: [2] }, { type: "rooms", rooms: [3] });
  assert.deepEqual([again.game, (await puppet.next()).type, lists], ["any", "unfollow_rooms", [1, 2, 3]]);
});

test("a ban ends the client for good", async (t) => {
  const { puppet, client, room } = await inRoom(t);
  puppet.socket.close(4003);
  const banned = { code: "forbidden", message: /banned/ };
  await assert.rejects(room.waitFor(Function.prototype), banned);
  await assert.rejects(client.request("ping"), banned);
  assert.deepEqual([client.status, puppet.hellos.length], ["banned", 1]);
});

test("a room that closed in the meantime ends its waits", async (t) => {
  const { puppet, client, room } = await inRoom(t);
  puppet.socket.close(1012);
  puppet.refuse(await puppet.next(), "not_found");
  await assert.rejects(room.waitForChange(room.view), { code: "left", message: /ACDEF: closed/ });
  assert.deepEqual([room.left, client.rooms.size], ["closed", 0]);
});

test("a late state does not bring back a room that was detached", async (t) => {
  const { puppet, client, room } = await inRoom(t);
  const detaching = room.detach();
  const request = await puppet.next();
  puppet.send(state(2, 2), { type: "ok", id: request.id });
  await detaching;
  assert.deepEqual([room.left, client.rooms.size], ["detached", 0]);
});

test("closing ends every wait, and a wait's own signal ends just that one", async (t) => {
  const { client, room } = await inRoom(t);
  const waits = [room.act(READY), room.waitForChange(room.view), client.request("games")];
  await assert.rejects(room.waitForChange(room.view, { signal: AbortSignal.abort("enough") }), /enough/);
  client.close();
  await Promise.all(waits.map((wait) => assert.rejects(wait, { code: "closed" })));
  await assert.rejects(client.connect(), { code: "closed" });
});

test("what cannot be sent is refused at once, and half an emoji is mended", async (t) => {
  const { puppet, room } = await inRoom(t);
  const circle = {};
  circle.text = circle;
  for (const text of ["x".repeat(70_000), 1n, circle]) {
    await assert.rejects(room.act({ type: "chat", text }), { code: "bad_request" });
  }
  room.act({ type: "chat", text: "😀".slice(0, 1) }).catch(() => {});
  assert.equal((await puppet.next()).action.text, "\ufffd");
});

test("a JWT signs in once, and a fresh one is fetched only when the token is refused", async (t) => {
  let made = 0;
  const { puppet, client } = await inRoom(t, { jwt: async () => `jwt${++made}`, token: "a guest's" });
  const { greet } = puppet;
  puppet.socket.close(1012);
  await puppet.next();
  puppet.greet = (hello) => (hello.token ? "forbidden" : greet(hello));
  puppet.socket.close(4002);
  await puppet.next();
  assert.deepEqual(
    puppet.hellos.map(({ jwt, token }) => jwt ?? token),
    ["jwt1", "secret", "secret", "jwt2"],
  );
  assert.equal(client.user, "ada");

  puppet.greet = (hello) => (hello.token ? "forbidden" : { ...greet(hello), player: "other" });
  puppet.socket.close(4002);
  await assert.rejects(client.request("games"), { code: "forbidden", message: /another user/ });
});

test("signing out ends the client, though it could sign in again", async (t) => {
  const { puppet, client, room } = await inRoom(t, { jwt: () => "jwt" });
  const { greet } = puppet;
  const signingOut = client.request("sign_out");
  puppet.ok(await puppet.next());
  await signingOut;
  puppet.greet = (hello) => (hello.token ? "forbidden" : greet(hello));
  puppet.socket.close(4002);
  await assert.rejects(room.waitForChange(room.view), { code: "forbidden" });
});

test("a sign-in never turns into a guest", async (t) => {
  const puppet = await Puppet.start(t);
  await assert.rejects(connect(puppet.url, { jwt: "" }), { code: "forbidden" });
  await assert.rejects(connect(puppet.url, { jwt: () => undefined }), { code: "forbidden" });
  await assert.rejects(connect(puppet.url, { jwt: () => Promise.reject(new Error("Down")) }), /“jwt” failed.*Down/);
  assert.deepEqual(puppet.hellos, []);
  puppet.greet = () => ({ player: "guest", name: "Guest", token: "secret", now: 0 });
  await assert.rejects(connect(puppet.url, { jwt: "ignored" }), { code: "forbidden", message: /no accounts/ });
});

test("a first connection that fails says why, unless it is told to wait", async (t) => {
  const server = createServer((_, response) => response.writeHead(429).end()).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const url = `127.0.0.1:${server.address().port}`;
  // Only `ws` tells the status of a refused socket.
  await assert.rejects(connect(url), { code: globalThis.WebSocket ? "unreachable" : "rate_limited" });
  await assert.rejects(connect(url, { waitForServer: true, patience: 0.3 }), { code: "unreachable" });

  const puppet = await Puppet.start(t);
  assert.equal((await connected(t, [url, puppet.url])).url, `ws://${puppet.url}/ws`);
  const { greet } = puppet;
  puppet.greet = (hello) => (puppet.hellos.length < 4 ? "rate_limited" : greet(hello));
  await assert.rejects(connect(puppet.url), { code: "rate_limited" });
  assert.equal((await connected(t, puppet.url, { waitForServer: true })).player, "me");

  puppet.ok = () => puppet.socket.send("Hello!");
  await assert.rejects(connect(puppet.url), { code: "unreachable", message: /not a Spore Field server/ });
});
