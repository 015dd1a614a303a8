import { createRequire } from "node:module";
import { emptyBoard, isLegal, playTurn } from "./rules.js";

const require = createRequire(import.meta.url);
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");
const { original } = require("immer");

function seal({ G, playerID, events }, move) {
  // Out of Immer's draft, whose proxies would make the rules, not the server, the thing measured.
  const state = original(G);
  const seat = Number(playerID);
  if (!isLegal(state.board, seat, move)) return INVALID_MOVE;
  const sealed = seat ? [state.sealed[0], move] : [move, state.sealed[1]];
  if (!sealed[1 - seat]) return { ...state, sealed, turn: null };
  const { owner, nutrient, born } = state.board;
  const board = { ...state.board, owner: owner.slice(), nutrient: nutrient.slice(), born: born.slice() };
  const turn = playTurn(board, sealed);
  events.endTurn();
  return { board: turn.over ? emptyBoard() : board, sealed: [null, null], turn, turns: state.turns + 1 };
}

export const game = {
  name: "table",
  setup: () => ({ board: emptyBoard(), sealed: [null, null], turn: null, turns: 0 }),
  moves: { seal: { move: seal, client: false, ignoreStaleStateID: true, redact: true } },
  turn: { activePlayers: ActivePlayers.ALL_ONCE },
  playerView: ({ G, playerID }) => ({
    ...G,
    sealed: G.sealed.map((move, seat) => (`${seat}` === playerID ? move : Boolean(move))),
  }),
  disableUndo: true,
};
