import type { GameEvent } from "../../contract";
import { site } from "../../preact";
import type { Strike } from "../state/view";

/** Notes in hertz, one after another. Each slides to `bend` times its pitch. */
interface Tune {
  notes: number[];
  seconds: number;
  wave?: OscillatorType;
  bend?: number;
  /** To meet the moment at which a blow is seen to land. */
  delay?: number;
}

const IMPACT_SECONDS = 0.33;
const CHATTER: Tune = { notes: [392, 440], seconds: 0.05 };
const FOUND: Tune = { notes: [784, 988, 1319], seconds: 0.08 };
const CLANK: Tune = { notes: [147, 131], seconds: 0.07, wave: "triangle" };
const OPENED: Tune = { notes: [165, 196, 247, 330], seconds: 0.08, wave: "triangle" };
const MAP_EVENTS: Record<string, Tune | undefined> = {
  key: FOUND,
  gate_locked: CLANK,
  bars: CLANK,
  gate: OPENED,
  plate: OPENED,
};

let audio: AudioContext | undefined;

function strikeTune({ effect, hits }: Strike): Tune {
  if (effect === "heal") return { notes: [523, 659, 784], seconds: 0.09, delay: IMPACT_SECONDS };
  if (hits.length) return { notes: [260], seconds: 0.2, wave: "triangle", bend: 0.25, delay: IMPACT_SECONDS };
  return { notes: [180], seconds: 0.3, bend: 1.8 };
}

function tuneOf(event: GameEvent): Tune | undefined {
  switch (event.kind) {
    case "triggered":
      return String(event.event).endsWith("dewdrop") ? FOUND : (MAP_EVENTS[String(event.event)] ?? CHATTER);
    case "fight_start":
      return { notes: [220, 262, 311, 440], seconds: 0.07, wave: "triangle" };
    case "struck":
      return strikeTune(event.strike as Strike);
    case "match_end":
      return event.winner === null ? undefined : { notes: [523, 659, 784, 659, 880, 784, 1047], seconds: 0.26 };
  }
}

const PHASE_TUNES: Record<string, Tune | undefined> = {
  win: { notes: [523, 659, 784, 1047], seconds: 0.12 },
  lose: { notes: [294, 262, 220, 147], seconds: 0.28, wave: "triangle", bend: 0.94 },
};

/** At most one short tune for a commit. `entered` is the leaf phase, if this commit began it. */
export function playSound(events: GameEvent[], entered = ""): void {
  const tune = PHASE_TUNES[entered] ?? events.map(tuneOf).findLast(Boolean);
  // Before the first click or key press a browser would only refuse.
  if (!tune || !site.soundOn() || document.hidden || !navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") void audio.resume();
  const { notes, seconds, wave = "sine", bend = 1, delay = 0 } = tune;
  for (const [index, pitch] of notes.entries()) {
    const start = audio.currentTime + delay + index * seconds;
    const end = start + seconds * 2;
    const voice = new OscillatorNode(audio, { type: wave });
    const fade = new GainNode(audio);
    voice.frequency.setValueAtTime(pitch, start).exponentialRampToValueAtTime(pitch * bend, start + seconds);
    fade.gain.setValueAtTime(0, start).setTargetAtTime(0.07, start, 0.004);
    fade.gain.setTargetAtTime(0, start + seconds / 2, seconds / 4);
    voice.connect(fade).connect(audio.destination);
    voice.start(start);
    voice.stop(end);
  }
}
