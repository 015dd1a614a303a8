import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import { render } from "preact";

render(<h1>Spore Field</h1>, document.getElementById("app") as HTMLElement);
