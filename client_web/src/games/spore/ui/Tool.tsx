import type { ComponentChildren } from "preact";

const STROKES = {
  in: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 21 21M8 10.5h5M10.5 8v5",
  out: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 21 21M8 10.5h5",
  again: "M4.5 12a7.5 7.5 0 1 0 2.4-5.5L4 9M4 4v5h5",
  skip: "M4 6l7 6-7 6zM13 6l7 6-7 6z",
  legend: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM9.5 9.5a2.5 2.5 0 1 1 3.8 2.1Q12 12.4 12 13.5M12 16.8v.2",
};

interface Props {
  onClick(): void;
  /** It cannot be used now. Unlike a disabled button, it keeps the keyboard's focus. */
  off?: boolean;
}

export function Tool({ icon, label, onClick, off }: Props & { icon: keyof typeof STROKES; label: string }) {
  return (
    <button
      type="button"
      class="button quiet icon"
      aria-label={label}
      title={label}
      aria-disabled={off}
      onClick={onClick}
    >
      <svg class="glyph" viewBox="0 0 24 24" aria-hidden="true">
        <path d={STROKES[icon]} />
      </svg>
    </button>
  );
}

export function Control({ kind = "", onClick, off, children }: Props & { kind?: string; children: ComponentChildren }) {
  return (
    <button type="button" class={`button ${kind}`} aria-disabled={off} onClick={onClick}>
      {children}
    </button>
  );
}
