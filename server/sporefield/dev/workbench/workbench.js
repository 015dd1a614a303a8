// The workbench. The command sends all that it shows whenever something changes.
import { byId, draw, make } from "./dom.js";
import { drawInspector } from "./inspector.js";
import { drawPanes, sizePanes } from "./panes.js";
import { askForSetup } from "./setup.js";

const RETRY_MS = 1000;

let socket;
let shown = null;

function send(order) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(order));
}

function connect() {
  let opened = null;
  socket = new WebSocket(`ws://${location.host}/dev/ws`);
  socket.onmessage = ({ data }) => {
    shown = JSON.parse(data);
    if (shown.game && !shown.match && opened !== shown.loads) {
      opened = shown.loads;
      send({ type: "open" });
    }
    show(shown);
  };
  socket.onclose = () => {
    byId("standing").textContent = "sporefield dev has stopped. Waiting for it…";
    for (const button of document.querySelectorAll("header button")) button.disabled = true;
    setTimeout(connect, RETRY_MS);
  };
}

function show(all) {
  const { game, match, setup, problems, notices, load_problem: loadProblem } = all;
  byId("title").textContent = game?.title ?? "Workbench";
  document.title = `${loadProblem || problems.length ? "⚠ " : ""}${game?.title ?? "No game"} · Workbench`;
  byId("standing").textContent = standing(all);
  byId("back").disabled = !(game && match?.can_step_back);
  byId("restart").disabled = byId("open-setup").disabled = !game;
  byId("resume").hidden = setup.held_at === null || !Object.keys(setup.levels).length;
  byId("resume").disabled = !game;
  byId("pause").textContent = match?.paused ? "Let the clock run" : "Pause the clock";
  byId("pause").classList.toggle("primary", Boolean(match?.paused));
  byId("pause").disabled = !(game && match) || match.stage === "halted";
  byId("skip").disabled = !(game && match?.timed);
  draw(byId("cautions"), [match?.old_version, match?.stuck], cautions);
  draw(byId("problems"), [loadProblem, ...problems].filter(Boolean), (list) => list.map(problemCard));
  draw(byId("notices"), notices, (list) => list.map((text) => make("p", {}, text)));
  drawPanes(all, send);
  drawInspector(match, send);
}

function standing({ game, match, loads, load_problem: loadProblem }) {
  if (!game) return loadProblem ? "Save a file to try again" : "No game is running";
  if (loadProblem) return "Showing the last good save";
  if (match?.stage === "halted") return "Halted until you save a fix or step back";
  const reloaded = loads > 1 && `Reloaded ${loads === 2 ? "once" : `${loads - 1} times`}`;
  const paused = match?.paused && (match.timed ? `Paused, ${Math.ceil(match.time_left / 1000)} s left` : "Paused");
  return [paused, reloaded].filter(Boolean).join(" · ") || "Save a file to reload";
}

function cautions([oldVersion, stuck]) {
  const restart = make("button", { type: "button", onclick: byId("restart").onclick }, "Start a new match");
  return [oldVersion && make("p", {}, oldVersion, restart), stuck && make("p", {}, stuck)].filter(Boolean);
}

function problemCard({ title, detail, count = 1 }, index) {
  const summary = make("summary", {}, title, count > 1 && make("small", {}, ` ${count} times`));
  return make("details", { open: index === 0 }, summary, detail && make("pre", {}, detail));
}

byId("pause").onclick = () => send({ type: "pause", paused: !shown.match.paused });
byId("skip").onclick = () => send({ type: "skip" });
byId("back").onclick = () => send({ type: "back" });
byId("restart").onclick = () => send({ type: "restart" });
byId("resume").onclick = () => send({ type: "resume" });
byId("open-setup").onclick = () => askForSetup(shown, (chosen) => send({ type: "restart", ...chosen }));
byId("width").onchange = sizePanes;
new ResizeObserver(sizePanes).observe(byId("panes"));
connect();
