// The buttons under the houses. A move takes two taps, a house and then a button, because none can be undone.

import { make, redraw } from "./dom.js";

export function drawMoves(bar, scene, chosen, act) {
  const moves = scene.myMove ? movesOf(scene, chosen) : [];
  redraw(bar, moves, () =>
    moves.map(([label, action, style = ""]) => {
      const button = make("button", `nf-move ${style}`, make("span", "", label));
      button.onclick = () => act(action);
      return button;
    }),
  );
}

function movesOf({ phase, match, people }, target) {
  const name = people[target]?.name;
  if (phase === "talk") {
    if (target === null) return [["Keep quiet", { type: "keep_quiet" }]];
    const say = (claim) => ({ type: "say", claim, about: target });
    return [
      ["Suspect", say("suspect"), "nf-main nf-against"],
      ["Trust", say("trust"), "nf-main nf-for"],
      ["I saw a wolf", say("saw_wolf")],
      ["I saw no wolf", say("saw_no_wolf")],
    ];
  }
  if (phase === "voting") {
    return [
      [target === null ? "Abstain" : `Banish ${name}`, { type: "vote", target }, target === null ? "" : "nf-main"],
    ];
  }
  if (target === null) return [];
  const [verb, type] = match.role === "wolf" ? ["Bite", "bite"] : ["Inspect", "inspect"];
  return [[`${verb} ${name}`, { type, target }, "nf-main"]];
}
