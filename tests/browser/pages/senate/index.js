import { make } from "./make.mjs";

export const styles = ["style.css"];

export function mount(element, props) {
  const status = make("p", "senate-status");
  const benches = make("ul", "plain senate-benches");
  const button = make("button", "button primary large");
  button.onclick = () => props.link.act({ type: props.moment.view.actions[0] }, props.moment.phaseId);
  element.className = "senate";
  element.append(status, benches, button);

  function bench(name, seat) {
    const item = make("li", `panel seat-${seat % 8}`);
    item.append(props.site.seatMark(seat), make("bdi", "", name));
    return item;
  }

  function update(next) {
    props = next;
    const { phase, view } = props.moment;
    status.textContent = `${props.replay ? "Replay" : `Seat ${props.seat}`}: ${phase.at(-1)}`;
    benches.replaceChildren(...props.names.map(bench));
    button.textContent = "Go on";
    button.hidden = !view.waiting.includes(props.seat);
  }

  update(props);
  return { update, unmount: () => console.info("unmounted") };
}

export function mountRules(element) {
  element.append(make("p", "", "Speak in turn."));
}

export function mountPreview(element, props) {
  const update = ({ settings }) => element.replaceChildren(`${settings.seats} benches`);
  update(props);
  return { update };
}

export function mountReplayPanel(element, { moments, seek }) {
  const button = make("button", "button", "Skip the talk");
  button.onclick = () => seek(moments.findIndex(({ phase }) => phase.includes("ballot")));
  element.append(button);
}

export const explainOutcome = ({ outcome }) => `${outcome.winners.length} left standing.`;
