import { useEffect } from "preact/hooks";
import { preferences } from "../state/preferences";
import { site } from "./site";

export const SITE = site.title;
const NOTES_HZ = [523, 784];

let audio: AudioContext | undefined;

export function useTitle(title: string | null): void {
  useEffect(() => {
    document.title = title ? `${title} · ${SITE}` : SITE;
  }, [title]);
}

/** Browsers allow sound only from a context that was made during a click or a key press. */
export function unlockSound(): void {
  const unlock = () => {
    if (!preferences.value.sound || !window.AudioContext) return;
    if (audio) audio.resume();
    else audio = new AudioContext();
  };
  for (const event of ["click", "keydown"]) addEventListener(event, unlock, true);
}

/** Two soft drops. */
export function chime(): void {
  if (!audio || !preferences.value.sound) return;
  for (const [index, frequency] of NOTES_HZ.entries()) {
    const start = audio.currentTime + index * 0.11;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.06, start + 0.015);
    volume.gain.exponentialRampToValueAtTime(0.0001, start + 0.4);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  }
}
