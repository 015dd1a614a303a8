import "./styles/index.css";
import { render } from "preact";
import { App } from "./app/App";
import { unlockSound } from "./app/attention";
import { followPlayer } from "./app/player";
import { followLinks } from "./app/router";
import { followQueue } from "./home/queue";
import { followCatalog } from "./net/catalog";
import { connection } from "./net/connection";
import { followTheme } from "./state/preferences";

followTheme();
followLinks();
followPlayer();
followCatalog();
followQueue();
unlockSound();
connection.start();
render(<App />, document.getElementById("app") as HTMLElement);
