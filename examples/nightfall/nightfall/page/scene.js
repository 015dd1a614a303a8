// What the props mean for this viewer. Nothing here touches the page.

export const ROLES = { wolf: "Wolf", seer: "Seer", villager: "Villager" };

export function readScene({ moment, seat, names }) {
  const { match, seats, outcome, waiting } = moment.view;
  const phase = outcome ? "over" : moment.phase.at(-1);
  const today = phase === "night" ? undefined : match.diary.at(-1);
  // After the match, a seat may be empty or have someone new in it.
  const departed = (n) => (outcome ? outcome.departures[n] : seats[n].resigned);

  function fate(n) {
    if (match.diary.some((day) => day.bitten === n)) return "Bitten";
    if (match.diary.some((day) => day.banished === n)) return "Banished";
    return departed(n) ? "Left the village" : null;
  }

  function knownRole(n) {
    if (match.roles) return match.roles[n];
    if (n === seat) return match.role;
    if (match.pack?.includes(n)) return "wolf";
    const vision = match.visions?.find(({ target }) => target === n);
    return vision ? (vision.wolf ? "wolf" : "villager") : null;
  }

  const people = (outcome?.names ?? seats).map((_, n) => ({ name: names[n], fate: fate(n), role: knownRole(n) }));
  const myMove = !outcome && waiting.includes(seat);
  return { match, phase, today, people, seat, myMove, outcome, number: match.diary.length + (phase === "night") };
}

export function canTarget({ match, phase, people, seat, myMove }, n) {
  if (!myMove || n === seat) return false;
  return phase === "talk" || (!people[n].fate && !(phase === "night" && match.pack?.includes(n)));
}

export function title({ phase, number, outcome }) {
  if (phase === "over") return outcome.reason === "wolves" ? "The wolves win" : "The village wins";
  return phase === "night" ? `Night ${number}` : `Day ${number}`;
}

export function news(scene) {
  const { phase, today, match, number } = scene;
  const wolves = match.wolf_count === 1 ? "One wolf hides" : "Two wolves hide";
  if (phase === "night") return number === 1 ? `${wolves} in the village.` : "The village sleeps.";
  if (phase === "voting") return "Who shall be banished?";
  if (phase === "verdict") return verdictOf(scene, today);
  if (phase === "over") {
    const pack = scene.people.filter(({ role }) => role === "wolf").map(({ name }) => name);
    return `${pack.length === 1 ? "The wolf was" : "The wolves were"} ${pack.join(" and ")}.`;
  }
  if (today.bitten !== null) return `${subject(scene, today.bitten, "was", "were")} bitten in the night.`;
  return "Wolf tracks! Nobody is hurt yet.";
}

function verdictOf(scene, day) {
  if (day.banished === null) return "No verdict: nobody is banished.";
  return `${subject(scene, day.banished, "is", "are")} banished.`;
}

/** What the viewer should do, or is waiting for. At night it is the player's own secret. */
export function prompt(scene, chosen) {
  const { match, phase, people, seat, myMove, number } = scene;
  if (seat === null || phase === "over" || phase === "verdict") return "";
  if (people[seat].fate) return "You are out. Your team can still win.";
  if (phase === "talk" && chosen !== null) return `What do you say of ${people[chosen].name}?`;
  if (phase === "talk") return myMove ? "Choose someone, and have your say." : "The others have their say.";
  if (phase === "voting") return myMove ? "Choose someone to vote against." : "Your vote is sealed.";
  if (myMove) return match.role === "wolf" ? "Choose someone to bite." : "Choose someone to inspect.";
  if (match.role === "wolf") return number === 1 ? "No hunt tonight. By day, act innocent." : "Wait for dawn.";
  if (match.role === "villager") return "Sleep. By day, help to find the wolves.";
  const { target, wolf } = match.visions.at(-1);
  return `${people[target].name} is ${wolf ? "a wolf!" : "no wolf."}`;
}

export const CLAIMS = { suspect: "suspects", trust: "trusts", saw_wolf: "saw a wolf:", saw_no_wolf: "saw no wolf:" };

function subject({ people, seat }, n, verb, verbForYou) {
  return n === seat ? `You ${verbForYou}` : `${people[n].name} ${verb}`;
}
