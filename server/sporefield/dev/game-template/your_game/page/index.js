// The game's page. The site draws the lobby, the players, the result and the chat around it.

export const styles = ["style.css"];

export function mount(element, props) {
  const board = make("div", "stones");
  const status = make("p", "stones-status");
  const scores = make("ul", "stones-scores");
  const tower = make("div", "stones-tower");
  const line = make("div", "stones-line");
  const stack = make("div", "stones-stack");
  const hand = make("div", "stones-hand");
  status.setAttribute("role", "status");
  tower.append(line, stack);
  board.append(scores, tower, status, hand);
  element.append(board);

  // It is called after every change, live and in a replay. `seat` is null for a watcher.
  function update({ moment, seat, names, link, online }) {
    const { match, settings, waiting } = moment.view;
    const myTurn = waiting.includes(seat);

    status.textContent = describe(moment.view, seat, names);
    status.classList.toggle("stones-mine", myTurn);
    line.textContent = `${match.height} of ${settings.line}`;
    tower.style.setProperty("--line", settings.line);
    tower.classList.toggle("stones-fallen", match.height > settings.line);

    fill(scores, match.scores.length, "li", (item, index) => {
      item.className = `seat-${index}`;
      item.replaceChildren(
        make("bdi", "", index === seat ? "You" : names[index]),
        make("b", "", `${match.scores[index]}/${settings.goal}`),
      );
    });

    fill(stack, match.stacked.length, "div", (item, index) => {
      const stone = match.stacked[index];
      item.className = `stones-stone seat-${stone.seat}`;
      item.textContent = stone.size;
      item.style.setProperty("--size", stone.size);
    });

    fill(hand, match.hand?.length ?? 0, "button", (button, index) => {
      const size = match.hand[index];
      button.className = `stones-stone seat-${seat}`;
      button.textContent = size;
      button.style.setProperty("--size", size);
      button.setAttribute("aria-label", `Place a stone of size ${size}`);
      // Not `disabled`, which would take the keyboard's focus away after every move.
      button.setAttribute("aria-disabled", !(myTurn && online));
      // With `phaseId`, a second click cannot land in a later turn. The site shows any refusal.
      button.onclick = () => myTurn && link.act({ type: "place", size }, moment.phaseId);
    });
  }

  update(props);
  return { update, unmount: () => board.remove() };
}

function describe(view, seat, names) {
  const { match, settings, waiting, outcome } = view;
  if (outcome) return "";
  if (match.scorer !== null) {
    const who = match.scorer === seat ? "You score." : `${names[match.scorer]} scores.`;
    return `${match.height > settings.line ? "It fell!" : "Right on the line!"} ${who}`;
  }
  if (waiting.includes(seat)) return `Your turn: ${settings.line - match.height} to the line.`;
  return `${names[waiting[0]]} is choosing…`;
}

// Players choose their own names, so text goes in as `textContent`, and never as HTML.
function make(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

// Keeps the children that are there, so that they keep their focus and only new ones are animated.
function fill(parent, count, tag, draw) {
  while (parent.children.length > count) parent.lastChild.remove();
  while (parent.children.length < count) parent.append(document.createElement(tag));
  [...parent.children].forEach(draw);
}
