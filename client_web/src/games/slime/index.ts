import type { GamePage, RoomView } from "../contract";
import { Preview, Rules } from "./About";
import { Board } from "./Board";
import type { Match } from "./view";
import "./slime.css";

function explainOutcome({ match }: RoomView<Match>): string {
  return match?.won ? "The Mould King is beaten, and the Slime has met the rain." : "The rain will have to wait.";
}

export default { Board, Preview, Rules, explainOutcome, noClock: true } satisfies GamePage<Match>;
