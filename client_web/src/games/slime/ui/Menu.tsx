import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { site } from "../../preact";
import { DIRECTION_KEYS, isForGame, takesText } from "../input/keys";
import type { Stage } from "../render/stage";
import { type Combatant, type Link, type Match, STATUS_NAMES } from "../state/view";

const WIND_UP_BONUS = 4;

interface MenuProps {
  match: Match;
  phase: string;
  phaseId: unknown;
  link: Link;
  stage: Stage;
  canvas: HTMLCanvasElement;
  /** False shows a friend's menu, to follow but not to use. */
  mine: boolean;
}

export function condition({ health, max_health, statuses }: Combatant): string {
  return [`${health} of ${max_health} health`, ...statuses.map((status) => STATUS_NAMES[status])].join(", ");
}

function describe(match: Match, phase: string, id: string, index: number): string {
  if (phase === "action_select") return match.party[match.chosen?.ally ?? 0]?.moves[index]?.hint ?? "";
  const foe = match.enemies.find((each) => each.id === id);
  const who = foe ?? match.party.find((each) => each.id === id);
  if (!who) return "";
  if (phase === "character_select") return who.moves.map(({ name }) => name).join(" or ");
  if (!foe) return condition(who);
  const hardest = Math.max(...foe.moves.map(({ power }) => power));
  const does = (effect: string, words: string) => (foe.moves.some((move) => move.effect === effect) ? [words] : []);
  const threats = [
    ...(hardest ? [`hits for ${hardest}`] : []),
    ...does("wind_up", "winds up"),
    ...does("spores", "spores"),
  ];
  return foe.statuses.includes("wound_up") ? `wound up: hits for ${hardest + WIND_UP_BONUS}!` : threats.join(", ");
}

/** One select phase's options. Give it the phase's id as its key. */
export function Menu({ match, phase, phaseId, link, stage, canvas, mine }: MenuProps) {
  const { options } = match;
  const list = useRef<HTMLDivElement>(null);
  const sent = useRef(false);
  const [cursor, setCursor] = useState(0);
  const severalAllies = match.party.filter(({ health }) => health).length > 1;
  const canGoBack = phase === "target_select" || (phase === "action_select" && severalAllies);

  const send = async (action: { type: string; option?: number }) => {
    if (sent.current) return;
    sent.current = true;
    sent.current = await link.act(action, phaseId, { quiet: true });
  };
  const choose = (option: number) => {
    if (!options[option]) return;
    setCursor(option);
    void send({ type: "choose", option });
  };
  const back = () => canGoBack && send({ type: "back" });

  useLayoutEffect(() => {
    if (!mine) return;
    if (!takesText(document.activeElement))
      list.current?.querySelectorAll("button")[cursor]?.focus({ preventScroll: true });
    stage.point(options[cursor]?.id ?? null);
    const listening = new AbortController();
    const { signal } = listening;
    const press = (event: KeyboardEvent) => {
      const direction = DIRECTION_KEYS[event.code];
      const onControl = event.target instanceof Element && event.target.closest("button, a, summary");
      // The key that walked into the fight may still be down.
      if (!isForGame(event) || event.repeat) return;
      if (direction) setCursor((cursor + direction.dx + direction.dy + options.length) % options.length);
      else if (/^(Digit|Numpad)\d$/.test(event.code)) choose(Number(event.code.at(-1)) - 1);
      else if (event.key === "Escape" || event.key === "Backspace") void back();
      else if ((event.key === "Enter" || event.key === " ") && !onControl) choose(cursor);
      else return;
      event.preventDefault();
      if (!direction) site.guardPress(event);
    };
    const optionAt = ({ offsetX: x, offsetY: y }: MouseEvent) =>
      options.findIndex(({ id }) => id === stage.combatantAt({ x, y }));
    const click = (event: MouseEvent) => {
      if (optionAt(event) < 0) return;
      site.guardPress(event);
      choose(optionAt(event));
    };
    addEventListener("keydown", press, { signal });
    canvas.addEventListener("click", click, { signal });
    canvas.addEventListener("mousemove", (event) => optionAt(event) >= 0 && setCursor(optionAt(event)), { signal });
    return () => {
      listening.abort();
      stage.point(null);
    };
  }, [cursor, mine]);

  return (
    <div class="slime-options" ref={list}>
      {options.map(({ id, label }, index) => (
        <button
          type="button"
          key={id}
          class={mine && index === cursor ? "slime-option current" : "slime-option"}
          disabled={!mine}
          onClick={() => choose(index)}
          onFocus={() => setCursor(index)}
          onMouseMove={() => setCursor(index)}
        >
          <b>{label}</b> <small>{describe(match, phase, id, index)}</small>
        </button>
      ))}
      {mine && canGoBack && (
        <button type="button" class="slime-back" onClick={back}>
          <span aria-hidden="true">‹ </span>Back
        </button>
      )}
    </div>
  );
}
