// Nightfall's page. The site draws the lobby, the clock, the chat and the result around it.

import { drawDiary } from "./diary.js";
import { icon, make, redraw } from "./dom.js";
import { drawHouses } from "./houses.js";
import { drawMoves } from "./moves.js";
import { canTarget, news, prompt, ROLES, readScene, title } from "./scene.js";

export const styles = ["style.css"];

export function mount(element, props) {
  const heading = make("h2", "nf-title");
  const report = make("p", "nf-news");
  const role = make("button", "nf-chip");
  const diaryButton = make("button", "nf-chip nf-diary-button", "Diary");
  const houses = make("ul", "nf-houses");
  const diary = make("section", "nf-diary");
  const advice = make("p", "nf-prompt");
  const moves = make("div", "nf-moves");
  const sky = make("div", "nf-sky", heading, make("div", "nf-chips", role, diaryButton), report);
  const board = make("div", "nf", sky, houses, diary, make("div", "nf-foot", advice, moves));
  report.role = advice.role = "status";
  Object.assign(diary, { ariaLabel: "Diary", tabIndex: 0 });
  Object.assign(houses, { ariaLabel: "The village" }).dataset.repeats = "";
  element.append(board);

  let chosen = null;
  let hidden = false;
  let reading = false;

  // For friends who play in one room, and can see each other's phones.
  role.onclick = () => {
    hidden = !hidden;
    draw();
  };
  diaryButton.onclick = () => {
    reading = !reading;
    draw();
  };

  function choose(seat) {
    chosen = chosen === seat ? null : seat;
    draw();
  }

  function draw() {
    const { link, site } = props;
    const scene = readScene(props);
    const { role: myRole } = scene.match;
    if (chosen !== null && !canTarget(scene, chosen)) chosen = null;

    board.dataset.phase = scene.phase;
    board.dataset.sky = scene.phase === "night" || scene.outcome?.reason === "wolves" ? "night" : "day";
    board.classList.toggle("nf-hidden", hidden);
    board.classList.toggle("nf-reading", reading);
    board.classList.toggle("nf-watching", scene.seat === null || scene.phase === "over");
    board.classList.toggle("nf-my-move", scene.myMove);
    diaryButton.ariaPressed = reading;
    role.hidden = !myRole;
    role.title = hidden ? "Show your role" : "Hide your role";
    redraw(role, [myRole, hidden], () => (hidden || !myRole ? ["Show role"] : [icon(myRole), ROLES[myRole]]));
    redraw(heading, title(scene), () => [title(scene)]);
    redraw(report, news(scene), () => [news(scene)]);
    redraw(advice, prompt(scene, chosen), () => [prompt(scene, chosen)]);
    drawHouses(houses, scene, site, chosen, choose);
    drawDiary(diary, scene, site);
    // With its phase's id, a move that comes late is refused, and cannot land in the next phase.
    drawMoves(moves, scene, chosen, (action) => link.act(action, props.moment.phaseId));
  }

  function update(next) {
    if (next.moment.phaseId !== props.moment.phaseId) [chosen, reading] = [null, false];
    props = next;
    draw();
  }

  draw();
  return { update, unmount() {} };
}

export function mountRules(element) {
  const rule = (role, text) => make("li", "", icon(role), make("span", "", text));
  element.append(
    make(
      "ul",
      "nf-rules",
      rule(
        "wolf",
        "The wolves know each other, and bite someone every night but the first. They win once they are as many as the rest.",
      ),
      rule("seer", "Every night, the seer learns whether one person is a wolf. Anyone may claim to have seen that."),
      rule(
        "villager",
        "Every day, each of you says one thing, and then votes. Whoever gets the most votes is banished; a tie banishes nobody. The village wins once no wolf is left.",
      ),
    ),
    make("p", "small muted", "Roles stay secret until the end, even of those who are out. Tap your role to hide it."),
  );
}

/** A replay shows what a watcher saw, so the roles come from its last moment. */
export function mountReplayPanel(element, { moments }) {
  const { match, outcome } = moments.at(-1).view;
  const cast = (match.roles ?? []).map((role, seat) =>
    make("li", "", icon(role), make("span", "", make("bdi", "", outcome.names[seat]), `: ${ROLES[role]}`)),
  );
  element.append(make("details", "nf-cast", make("summary", "", "Who was who"), make("ul", "nf-rules", ...cast)));
}

export function headline({ outcome }) {
  return { wolves: "The wolves win", village: "The village wins" }[outcome.reason];
}

export function explainOutcome({ outcome }) {
  const ending = outcome.reason === "wolves" ? "The wolves have taken the village." : "No wolf is left.";
  return `${ending} Each vote against the other team scored a point.`;
}

/** A replay stops where something can be seen, and so skips the nights' moves and the sealed votes. */
export function isStop({ phase, events, view }) {
  return phase.at(-1) === "talk" || events.length > 0 || (phase.at(-1) === "night" && view.match.diary.length > 0);
}
