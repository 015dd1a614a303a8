// A card for each seat: who they are, and what they have said or done today.

import { icon, make, redraw } from "./dom.js";
import { CLAIMS, canTarget, ROLES } from "./scene.js";

export function drawHouses(list, scene, site, chosen, choose) {
  redraw(list, scene.people.length, () => scene.people.map(() => make("li", "", make("button", "nf-house"))));
  scene.people.forEach((person, n) => {
    const button = list.children[n].firstChild;
    const open = canTarget(scene, n);
    button.className = `nf-house seat-${n}`;
    button.classList.toggle("nf-out", person.fate !== null);
    button.classList.toggle("nf-won", scene.outcome?.winners.includes(n) ?? false);
    // Not `disabled`, which would take the keyboard's focus away after every move.
    button.setAttribute("aria-disabled", !open);
    button.setAttribute("aria-pressed", n === chosen);
    button.onclick = () => open && choose(n);

    const [note, about] = noteOn(scene, n);
    const votes = scene.phase === "verdict" ? scene.today.ballots.filter(({ target }) => target === n).length : 0;
    redraw(button, [person, note, about, votes, scene.seat, scene.people[about]?.name], () => [
      make("span", "nf-cottage"),
      make("span", "nf-name", site.seatMark(n), make("bdi", "", n === scene.seat ? "You" : person.name)),
      make("span", "nf-note", note, about === undefined ? "" : mention(scene, site, about)),
      person.role ? roleBadge(scene, person.role) : "",
      votes ? make("b", "nf-votes", `${votes}`, make("span", "sr-only", " against")) : "",
    ]);
  });
}

export function mention({ people, seat }, site, n) {
  return make("span", "nf-mention", " ", site.seatMark(n), make("bdi", "", n === seat ? "you" : people[n].name));
}

function roleBadge(scene, role) {
  const secret = scene.phase === "over" ? "" : "nf-secret";
  return make("span", `nf-badge ${secret}`, icon(role), make("span", "sr-only", scene.match.roles ? "" : ROLES[role]));
}

/** A few words, and the seat that they are about. */
function noteOn({ match, phase, today, people, seat }, n) {
  const { fate, role } = people[n];
  if (phase === "over") return [fate ? `${ROLES[role]}, ${fate.toLowerCase()}` : ROLES[role]];
  const ballot = phase === "verdict" ? today.ballots.find((one) => one.seat === n) : n === seat && match.my_ballot;
  if (ballot) return ballot.target === null ? ["abstained"] : ["voted against", ballot.target];
  if (fate) return [fate];
  if (phase === "verdict") return ["did not vote"];
  const prowl = match.prowls?.find((one) => one.seat === n);
  if (prowl) return ["chose", prowl.target];
  const remark = today?.remarks.find((one) => one.seat === n);
  if (!remark) return [phase === "talk" ? "…" : ""];
  return remark.claim
    ? [n === seat ? CLAIMS[remark.claim].replace(/s$/, "") : CLAIMS[remark.claim], remark.about]
    : ["kept quiet"];
}
