import type { GamePage } from "../contract";
import { Preview, Rules } from "./About";
import { Board } from "./Board";
import type { Match } from "./view";
import "./slime.css";

export default { Board, Preview, Rules, noClock: true } satisfies GamePage<Match>;
