// The column beside the panes: the phase tree, each active phase's state, and the two logs.
import { byId, draw, make } from "./dom.js";

export function drawInspector(match, send) {
  draw(byId("phases"), match ? [match.tree] : [], (phases) => phases.map(branch));
  const states = match?.outcome ? [{ phase: "outcome", state: match.outcome }] : (match?.states ?? []);
  draw(byId("state"), states, (list) =>
    list.flatMap(({ phase, state }) => [make("h3", {}, phase), make("pre", {}, state)]),
  );
  draw(byId("steps"), match?.steps ?? [], (steps) => steps.map((step) => stepLine(step, send)).reverse());
  draw(byId("events"), match?.events ?? [], (events) => events.map(eventLine).reverse());
}

function branch({ id, active, actions, children }) {
  return make(
    "li",
    {},
    make("span", { ariaCurrent: active ? "step" : null }, id),
    actions.length > 0 && make("small", {}, ` ${actions.join(", ")}`),
    children.length > 0 && make("ul", {}, ...children.map(branch)),
  );
}

function stepLine({ number, keep, seat, text, minor }, send) {
  const button = make(
    "button",
    { type: "button", title: `Go back to just after step ${number}` },
    make("small", {}, `${number}`),
    seat === null ? ` ${text}` : ` seat ${seat}: ${text}`,
  );
  button.onclick = () => send({ type: "back", steps: keep });
  return make("li", { className: minor ? "minor" : "" }, button);
}

function eventLine({ text, to }) {
  return make("li", {}, text, to && make("small", {}, ` only to seat${to.length > 1 ? "s" : ""} ${to.join(", ")}`));
}
