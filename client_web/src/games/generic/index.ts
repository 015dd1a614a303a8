import type { GamePage } from "../contract";
import { Board } from "./Board";
import "./generic.css";

export default { Board, isStop: () => true } satisfies GamePage;
