import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import type { Mount, PageFacts, PreviewProps, ReplayProps, TutorialProps } from "./contract";
import { harmless, reportFault } from "./faults";
import type { Folder } from "./folder";
import { OwnBoard, type OwnBoardProps } from "./OwnBoard";
import { Part } from "./Part";

/** A game's page as the site's screens use it. Nothing in it throws. */
export interface GamePage extends PageFacts {
  /** Use `GameBoard`, which falls back on the plain page. */
  Board?: ComponentType<OwnBoardProps>;
  Rules?: ComponentType;
  Preview?: ComponentType<PreviewProps>;
  Tutorial?: ComponentType<TutorialProps>;
  ReplayPanel?: ComponentType<ReplayProps>;
  /** Why the game's own page did not load. */
  failure?: { error: unknown };
}

export const PLAIN: GamePage = { isStop: () => true };

/** A part that play does not depend on. If it fails, the board stays. */
function extra<Props extends object>(folder: Folder, name: string, mount: Mount<Props> | undefined) {
  if (typeof mount !== "function") return undefined;
  return function Extra(props: Props) {
    const [failed, setFailed] = useState(false);
    const fail = (error: unknown) => {
      reportFault(error);
      setFailed(true);
    };
    if (failed) return <p class="muted small">This part of the game’s page did not work.</p>;
    return <Part name={name} folder={folder} mount={mount} props={props} fail={fail} />;
  };
}

const text = (value: unknown) => (typeof value === "string" ? value : undefined);

function test<Args extends unknown[]>(ask: ((...args: Args) => boolean) | undefined, ifItThrows = false) {
  if (typeof ask !== "function") return undefined;
  const safe = harmless((...args: Args) => Boolean(ask(...args)));
  return (...args: Args) => safe(...args) ?? ifItThrows;
}

export function pageOf(folder: Folder): GamePage {
  const { module } = folder;
  return {
    Board: (props) => <OwnBoard folder={folder} {...props} />,
    Rules: extra(folder, "rules", module.mountRules),
    Preview: extra(folder, "preview", module.mountPreview),
    Tutorial: extra(folder, "tutorial", module.mountTutorial),
    ReplayPanel: extra(folder, "replay-panel", module.mountReplayPanel),
    simultaneous: test(module.simultaneous),
    noClock: test(module.noClock),
    isStop: test(module.isStop, true),
    headline: harmless((view) => text(module.headline?.(view))),
    explainOutcome: harmless((view) => text(module.explainOutcome?.(view))),
  };
}
