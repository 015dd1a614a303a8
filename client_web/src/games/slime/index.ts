import type { PageModule } from "../contract";
import { mounting } from "../preact";
import type { Match } from "./state/view";
import { Preview, Rules } from "./ui/About";
import { Board } from "./ui/Board";
import "./ui/slime.css";
import "./ui/phone.css";

type Page = Required<PageModule<Match>>;

export const styles = ["index.css"];

export const mount: Page["mount"] = mounting(Board);
export const mountRules: Page["mountRules"] = mounting(Rules);
export const mountPreview: Page["mountPreview"] = mounting(Preview);

export const noClock: Page["noClock"] = () => true;
export const explainOutcome: Page["explainOutcome"] = ({ match }) =>
  match?.won ? "The Mould King is beaten, and the Slime has met the rain." : "The rain will have to wait.";
