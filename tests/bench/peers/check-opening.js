// node check-opening.js PORT: a Colyseus table that opens on cell 0 at once must leave its clients a whole board.
import assert from "node:assert/strict";
import { Client } from "@colyseus/sdk";
import { emptyBoard, playTurn } from "./rules.js";

const client = new Client(`http://127.0.0.1:${process.argv[2]}`);
const moves = [0, 100].map((place) => ({ place, sacrifice: [] }));
const board = emptyBoard();
playTurn(board, moves);

// Many tables, since only one that plays before its first 50 ms tick can go wrong.
for (let table = 0; table < 20; table++) {
  const host = await client.create("table");
  const played = new Promise((resolve) => host.onStateChange((state) => state.turns && resolve(state)));
  host.onMessage("*", () => {});
  const guest = await client.joinById(host.roomId);
  guest.onMessage("*", () => {});
  host.send("move", moves[0]);
  guest.send("move", moves[1]);
  assert.deepEqual([...(await played).owner], board.owner);
}
process.exit(0);
