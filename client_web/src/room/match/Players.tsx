import { useEffect } from "preact/hooks";
import type { Departure, RoomView, Seat } from "../../net/view";
import { Icon } from "../../ui/Icon";
import { PlayerName } from "../../ui/Name";
import { announce } from "../../ui/notices";
import { PlayerList } from "../../ui/PlayerList";
import { wonText } from "../../ui/result";
import { SeatMark } from "../../ui/SeatMark";
import { useCountdown } from "../../ui/useCountdown";
import { minutesAndSeconds } from "../../ui/words";
import type { Here } from "../common/context";
import { useMoved } from "./useMoved";

const HURRY_SECONDS = 10;

type Standing = { text: string; tone: "due" | "done" | "gone" | "out" | "idle"; until?: number };

const NOTHING: Standing = { text: "", tone: "idle" };
const OUT: Standing = { text: "Out", tone: "out" };

const DEPARTED: Record<Departure, string> = {
  resigned: "Resigned",
  time: "Out of time",
  left: "Left",
  claimed: "Claimed",
};

/** The seats of the match on show. After it, someone who has given up their seat is known only by name. */
function castOf({ seats, outcome }: RoomView): { name: string; sitter?: Seat | null }[] {
  if (!outcome) return seats.map((sitter) => ({ name: sitter?.name ?? "", sitter }));
  return outcome.names.map((name, index) => ({
    name,
    sitter: seats.find((seat) => seat?.player === outcome.players[index]),
  }));
}

function standingAfter(sitter: Seat | null | undefined, index: number, { view }: Here): Standing {
  if (!sitter) {
    const watching = view.audience.some(({ player }) => player === view.outcome?.players[index]);
    return { text: watching ? "Watching" : "Left", tone: "gone" };
  }
  if (!sitter.online) return { text: "Offline", tone: "gone" };
  if (sitter.rematch) return { text: "Rematch", tone: "done" };
  const departure = view.outcome?.departures[index];
  if (departure) return { text: DEPARTED[departure], tone: "gone" };
  return sitter.eliminated && !view.outcome?.winners.includes(index) ? { ...OUT, text: "" } : NOTHING;
}

function standingOf(sitter: Seat, index: number, { view, info, seat }: Here, moved: boolean): Standing {
  if (sitter.resigned) return { text: DEPARTED[sitter.departure ?? "resigned"], tone: "gone" };
  if (sitter.eliminated) return OUT;
  if (!sitter.online && !sitter.ai) return { text: "Offline", tone: "gone" };
  if (sitter.claimable_at) return { text: "Idle", tone: "gone", until: sitter.claimable_at };
  if (view.waiting.includes(index)) {
    // With no action on offer, the game can only be waiting for `ready`.
    if (!view.actions.length) return { text: "Not ready", tone: "due" };
    const together = info.cooperative && view.waiting.length === view.seats.length;
    const own = index === seat && !sitter.autoplay && !together;
    return { text: own ? "Your move" : info.cooperative ? "Playing" : "Thinking", tone: "due" };
  }
  if (info.cooperative || !view.waiting.length || !moved) return NOTHING;
  return { text: view.actions.length ? "Moved" : "Ready", tone: "done" };
}

export function Players({ here }: { here: Here }) {
  const { view, moment, played: seat, running } = here;
  const moved = useMoved(here.room);
  const together = running && Boolean(here.page.simultaneous?.(moment.view));
  const cast = castOf(view);
  return (
    <section class={`players panel seats-${cast.length}`} aria-label="Players">
      <PlayerList>
        {cast.map(({ name, sitter }, index) => {
          const {
            text: state,
            tone,
            until,
          } = running && sitter
            ? standingOf(sitter, index, here, together || moved.includes(index))
            : standingAfter(sitter, index, here);
          const text = [view.outcome && wonText(view.outcome, index), state].filter(Boolean).join(" · ");
          return (
            <li key={index} class={`player ${tone} ${index === seat ? "own" : ""}`}>
              <SeatMark seat={index} />
              <PlayerName player={{ bot: view.outcome?.bots?.includes(index), ...sitter, name }} />
              <span class="standing small">
                {index === seat && text !== "Your move" && <span>{text ? "You ·" : "You"}</span>}
                {tone === "done" && <Icon name="check" />}
                {text} {until && <TimeLeft until={until} />}
              </span>
            </li>
          );
        })}
      </PlayerList>
      {running && moment.deadline !== null && !here.page.noClock?.(view, seat) && (
        <Clock deadline={moment.deadline} mine={seat !== null && view.waiting.includes(seat)} />
      )}
    </section>
  );
}

function TimeLeft({ until }: { until: number }) {
  const seconds = useCountdown(until);
  return seconds > 0 ? <span class="digits">{minutesAndSeconds(seconds)}</span> : null;
}

function Clock({ deadline, mine }: { deadline: number; mine: boolean }) {
  const seconds = Math.max(0, useCountdown(deadline));
  const hurry = mine && seconds <= HURRY_SECONDS;
  useEffect(() => {
    if (mine && seconds === HURRY_SECONDS) announce(`${HURRY_SECONDS} seconds left.`);
  }, [mine, seconds]);
  return (
    <p class={hurry ? "clock digits hurry" : "clock digits"} role="timer" aria-label="Time left">
      {minutesAndSeconds(seconds)}
    </p>
  );
}
