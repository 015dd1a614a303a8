import { useLayoutEffect, useState } from "preact/hooks";
import type { BoardProps, GameLink, Mount, Mounted } from "./contract";
import { watchFaults } from "./faults";
import type { Folder } from "./folder";
import { Part } from "./Part";

export type OwnBoardProps = BoardProps & { fail(error: unknown): void };

/** A board that is gone may have left timers behind. They must not move for the player, or hold back the result. */
function lend({ link, setBusy, fail }: OwnBoardProps, life: AbortSignal): Pick<BoardProps, "link" | "setBusy"> {
  const subscribe: GameLink["subscribe"] = (listener) => {
    const stop = link.subscribe((now, before) => {
      try {
        if (!life.aborted) listener(now, before);
      } catch (error) {
        fail(error);
      }
    });
    life.addEventListener("abort", stop);
    return stop;
  };
  life.addEventListener("abort", () => setBusy(false));
  return {
    link: { ...link, subscribe, act: async (...args) => !life.aborted && link.act(...args) },
    setBusy: (busy) => void (life.aborted || setBusy(Boolean(busy))),
  };
}

/** Other parts may be drawn once, but a board that is never updated would leave the player stuck. */
function withUpdate(mount: Mount<BoardProps>): Mount<BoardProps> {
  const check = (mounted: Mounted<BoardProps> | undefined) => {
    if (typeof mounted?.update !== "function") throw new Error("mount must return { update, unmount }.");
    return mounted;
  };
  return (element, props) => {
    const mounted = mount(element, props);
    return mounted instanceof Promise ? mounted.then(check) : check(mounted);
  };
}

export function OwnBoard({ folder, ...given }: OwnBoardProps & { folder: Folder }) {
  const { fail, ...props } = given;
  const [life] = useState(() => new AbortController());
  const [lent] = useState(() => lend(given, life.signal));
  useLayoutEffect(() => {
    watchFaults(folder.address, fail, life.signal);
    return () => life.abort();
  }, []);
  const mount = withUpdate(folder.module.mount);
  return <Part name="board" folder={folder} mount={mount} props={{ ...props, ...lent }} fail={fail} />;
}
