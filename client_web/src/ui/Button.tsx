import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { attempt } from "./notices";

interface Props {
  /** While a promise that it returned is pending, further clicks are ignored. A rejection is shown in words. */
  onClick(): unknown;
  kind?: string;
  disabled?: boolean;
  label?: string;
  children: ComponentChildren;
}

export function Button({ onClick, kind = "", disabled, label, children }: Props) {
  const working = useRef(false);
  const [busy, setBusy] = useState(false);
  const click = async () => {
    if (working.current) return;
    const work = onClick();
    if (!(work instanceof Promise)) return;
    working.current = true;
    setBusy(true);
    await attempt(work);
    working.current = false;
    setBusy(false);
  };
  return (
    <button
      type="button"
      class={`button ${kind}`}
      disabled={disabled}
      aria-busy={busy}
      aria-label={label}
      onClick={click}
    >
      {children}
    </button>
  );
}
