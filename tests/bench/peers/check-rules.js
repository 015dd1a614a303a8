// node check-rules.js VECTORS: the peers must do the same work as we do, so their rules meet our vectors.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { emptyBoard, isLegal, playTurn } from "./rules.js";

const lines = readFileSync(process.argv[2], "utf8").trim().split("\n");
const rounds = lines.map((line) => JSON.parse(line)).filter((round) => round.seats === 2);
assert.ok(rounds.length > 0);
for (const round of rounds) {
  const board = emptyBoard(round.grid_size);
  for (const [index, turn] of round.turns.entries()) {
    const moves = turn.moves.map((move) => move ?? { place: null, sacrifice: [] });
    assert.ok(moves.every((move, seat) => isLegal(board, seat, move)));
    const { steps, counts, over } = playTurn(board, moves, round.domination);
    assert.deepEqual([steps, counts, over], [turn.steps, turn.counts, index === round.turns.length - 1]);
  }
  for (const layer of ["owner", "nutrient", "born"]) assert.deepEqual(board[layer], round.final[layer]);
}
