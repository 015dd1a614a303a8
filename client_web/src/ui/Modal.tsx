import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./Icon";

export interface DialogProps {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** It holds none of the site's state, so a game's page can bundle it. The site's screens use `Dialog`. */
export function Modal({ title, onClose, onOpen, children }: DialogProps & { onOpen(dialog: HTMLElement): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    if (element) onOpen(element);
    // Closing it, rather than just removing it, gives the focus back.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} class="panel" aria-labelledby={heading} onClose={onClose}>
      <div class="stack">
        <div class="row spread">
          <h2 id={heading} class="grow">
            {title}
          </h2>
          <IconButton icon="close" label="Close" onClick={onClose} />
        </div>
        {children}
      </div>
    </dialog>
  );
}
