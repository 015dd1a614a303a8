// A pane for each seat and one for a watcher. Each frame is the site's own page, signed in as that player.
import { byId, draw, make } from "./dom.js";

const SCREENS = { phone: [360, 640], desktop: [1280, 800] };
const GAP = 12;
const HEAD = 40;
const SMALLEST_SCALE = 0.45;
const NARROW = matchMedia("(width < 860px)");

let panes = [];
let room = null;

export function drawPanes({ game, match, setup, loads, page_build: build }, send) {
  if (!game) return;
  if ((match?.room ?? null) !== room) {
    room = match?.room ?? null;
    const seats = match ? [...Array(match.views.length - 1).keys(), null] : [];
    panes = seats.map((seat) => makePane(seat, send));
    byId("panes").replaceChildren(...panes.map(({ element }) => element));
    sizePanes();
  }
  for (const pane of panes) {
    const { seat, frame, level } = pane;
    // A page that has failed has given way to the plain one, and the new rules may be what it needed.
    if (pane.build !== build || (frame.dataset.failed && pane.loads !== loads)) {
      delete frame.dataset.failed;
      Object.assign(frame.dataset, { room, token: setup.tokens[frame.title] });
      frame.src = "/dev/seat";
    }
    Object.assign(pane, { build, loads });
    pane.element.classList.toggle("waited-for", match.waiting.includes(seat));
    draw(pane.view, match.views.at(seat ?? -1), (text) => [text]);
    if (seat === null) continue;
    draw(level, game.levels, (levels) => [
      make("option", { value: "" }, "You"),
      ...levels.map((one) => make("option", { value: one.level, title: one.description }, `${one.level} AI`)),
    ]);
    level.hidden = !game.levels.length;
    // Only on a change, because setting it would disturb a list that the author has open.
    const played = `${loads} ${setup.levels[seat]}`;
    if (pane.played !== played) level.value = setup.levels[seat] ?? "";
    pane.played = played;
  }
}

function makePane(seat, send) {
  const name = seat === null ? "Watcher" : `Seat ${seat}`;
  const frame = make("iframe", { title: name });
  const view = make("pre", { hidden: true, tabIndex: 0 });
  const level =
    seat !== null && make("select", { title: `Who plays seat ${seat}`, ariaLabel: `Who plays seat ${seat}` });
  if (level) level.onchange = () => send({ type: "play", seat, level: level.value || null });
  const toggle = make("button", { type: "button", ariaPressed: "false", title: "view.match, as data" }, "View");
  toggle.onclick = () => {
    view.hidden = !view.hidden;
    toggle.ariaPressed = String(!view.hidden);
  };
  const reload = make("button", { type: "button", className: "pane-name", title: "Load this page again" }, name);
  reload.onclick = () => frame.setAttribute("src", "/dev/seat");
  const head = make("div", { className: "pane-head" }, reload, level, toggle);
  const screen = make("div", { className: "screen" }, frame, view);
  const element = make("section", { className: "pane", ariaLabel: name }, head, screen);
  return { seat, element, frame, view, level };
}

/** Each page lays itself out for a whole phone or desktop, and is then scaled to fit. */
export function sizePanes() {
  const box = byId("panes");
  const choice = byId("width").value;
  const [width, height] = SCREENS[choice] ?? SCREENS.phone;
  // A pixel is kept back, lest rounding wrap a row.
  const across = (columns) => (box.clientWidth - 1 - GAP * (columns - 1)) / columns / width;
  const down = (rows) => ((box.clientHeight - GAP * (rows - 1)) / rows - HEAD) / height;
  const fits = panes.map((_, index) => Math.min(across(index + 1), down(Math.ceil(panes.length / (index + 1)))));
  const scale = choice === "fit" && !NARROW.matches ? Math.max(SMALLEST_SCALE, ...fits) : across(1);
  box.style.setProperty("--width", `${width}px`);
  box.style.setProperty("--height", `${height}px`);
  box.style.setProperty("--scale", Math.min(1, scale));
}
