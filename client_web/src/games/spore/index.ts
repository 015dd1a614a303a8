import type { PageModule } from "../contract";
import { mounting } from "../preact";
import { Preview } from "./learn/Preview";
import { Rules } from "./learn/Rules";
import type { Match, Settings } from "./state/wire";
import { explainResult } from "./state/words";
import { Board } from "./ui/Board";
import "./ui/board.css";
import "./ui/phone.css";
import "./review/review.css";

type Page = Required<PageModule<Match, Settings>>;

export { isStop } from "./review/stops";
export { isUnhurried as noClock } from "./state/useFinalBoard";

export const styles = ["index.css"];

export const mount: Page["mount"] = mounting(Board);
export const mountRules: Page["mountRules"] = mounting(Rules);
export const mountPreview: Page["mountPreview"] = mounting(Preview);
export const mountTutorial: Page["mountTutorial"] = async (element, props) =>
  mounting((await import("./rareParts")).Tutorial)(element, props);
export const mountReplayPanel: Page["mountReplayPanel"] = async (element, props) =>
  mounting((await import("./rareParts")).ReplayPanel)(element, props);

export const simultaneous: Page["simultaneous"] = () => true;
export const explainOutcome: Page["explainOutcome"] = ({ match, settings }) =>
  match?.result ? explainResult(match.result, settings.domination) : "";
