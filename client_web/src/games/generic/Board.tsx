import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { inWords } from "../../ui/words";
import type { BoardProps, GameEvent } from "../contract";
import { Actions } from "./Actions";
import { Value } from "./Value";

const EVENTS_SHOWN = 12;
const ROOM_EVENTS = ["chat", "joined", "left", "host_changed", "match_end"];

/** Plays any game from its description alone: the view as it is, and a form for each action. */
export function Board({ children, ...props }: BoardProps & { children?: ComponentChildren }) {
  const { moment, link, replay } = props;
  const { view } = moment;
  const [events, setEvents] = useState<GameEvent[]>([]);
  useEffect(() => {
    const latest = (all: GameEvent[]) =>
      all.filter(({ kind }) => !(ROOM_EVENTS.includes(kind) || kind.startsWith("room."))).slice(-EVENTS_SHOWN);
    const catchUp = () =>
      link.pastEvents().then(
        (past) => setEvents(latest(past)),
        () => setEvents([]),
      );
    catchUp();
    return link.subscribe((now, before) => (before ? setEvents((old) => latest([...old, ...now.events])) : catchUp()));
  }, [link]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="generic stack" aria-label="Game" tabIndex={0}>
      {children}
      <div class="panel stack">
        <h2>{moment.phase.map(inWords).join(" › ")}</h2>
        <Value value={view.match} />
      </div>
      {!replay && moment.phase[0] === "match" && <Actions {...props} />}
      {events.length > 0 && (
        <div class="panel stack">
          <h2>What happened</h2>
          <ol class="plain generic-events" aria-live="polite">
            {events.map((event) => {
              const { kind, ...fields } = event;
              return (
                <li key={event}>
                  <strong>{inWords(kind)}</strong> {Object.keys(fields).length > 0 && <Value value={fields} />}
                </li>
              );
            })}
          </ol>
        </div>
      )}
    </section>
  );
}
