import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";

export interface ButtonProps {
  /** While a promise that it returned is pending, further clicks are ignored. A rejection goes to `complain`. */
  onClick(): unknown;
  kind?: string;
  disabled?: boolean;
  label?: string;
  children: ComponentChildren;
}

/** It holds none of the site's state, so a game's page can bundle it. The site's screens use `Button`. */
export function BusyButton(props: ButtonProps & { complain(error: unknown): void }) {
  const { onClick, kind = "", disabled, label, children, complain } = props;
  const working = useRef(false);
  const [busy, setBusy] = useState(false);
  const click = async () => {
    if (working.current) return;
    const work = onClick();
    if (!(work instanceof Promise)) return;
    working.current = true;
    setBusy(true);
    await work.catch(complain);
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
