// node colyseus-server.js PORT [REDIS_PORT]. Given a Redis, it saves each move before it tells anyone.
import { Room, Server } from "@colyseus/core";
import { ArraySchema, schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import Redis from "ioredis";
import { emptyBoard, isLegal, playTurn } from "./rules.js";

const [, , port, redisPort] = process.argv;
const store = redisPort && new Redis(Number(redisPort), "127.0.0.1", { enableAutoPipelining: true });
const Shared = schema({ turns: "uint32", turn: "uint8", owner: ["int8"], nutrient: ["uint8"], born: ["uint8"] });
const LAYERS = ["owner", "nutrient", "born"];

class Table extends Room {
  game = { board: emptyBoard(), sealed: [null, null], players: [] };
  // Reading a Schema array goes through a proxy, so changes are found against this plain copy.
  published = emptyBoard();

  onCreate() {
    this.state = new Shared({ turns: 0, turn: 1 });
    for (const layer of LAYERS) this.state[layer] = new ArraySchema(...this.published[layer]);
    // Clears the arrays' pending additions. A client would take one at cell 0, with a new value, for an insertion.
    this.broadcastPatch();
    this.onMessage("move", (client, move) => this.seal(client, move));
  }

  onJoin({ sessionId }) {
    if (this.game.players.length < 2) this.game.players.push(sessionId);
  }

  async seal(client, move) {
    const { game } = this;
    const seat = game.players.indexOf(client.sessionId);
    if (game.sealed[seat] !== null || !isLegal(game.board, seat, move)) return client.send("illegal");
    game.sealed[seat] = move;
    const turn = game.sealed[1 - seat] && playTurn(game.board, game.sealed);
    if (turn) game.sealed = [null, null];
    if (turn?.over) game.board = emptyBoard();
    if (store) await store.set(this.roomId, JSON.stringify(game));
    if (turn) this.publish(turn);
    else this.broadcast("moved", { seat });
  }

  publish(turn) {
    const { board } = this.game;
    this.broadcast("turn", turn);
    for (const layer of LAYERS) {
      const [now, before, shared] = [board[layer], this.published[layer], this.state[layer]];
      for (let cell = 0; cell < now.length; cell++) {
        if (now[cell] === before[cell]) continue;
        before[cell] = now[cell];
        shared[cell] = now[cell];
      }
    }
    this.state.turn = board.turn;
    this.state.turns += 1;
    this.broadcastPatch(); // At once, not at the next 50 ms tick: latency is measured too.
  }
}

const server = new Server({ transport: new WebSocketTransport(), gracefullyShutdown: false, greet: false });
server.define("table", Table);
process.on("SIGUSR2", () => globalThis.gc());
await server.listen(Number(port), "127.0.0.1");
