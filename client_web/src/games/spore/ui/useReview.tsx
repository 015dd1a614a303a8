import type { ComponentChildren } from "preact";
import { BusyButton } from "../../../ui/BusyButton";
import type { BoardProps } from "../../contract";
import { site } from "../../preact";
import { type Finding, findingAt } from "../review/coach";
import { hasVerdicts, useFocus } from "../review/focus";
import type { Grid } from "../state/grid";
import type { Analysis, Match, Settings } from "../state/wire";
import type { Names } from "../state/words";

interface Review {
  finding: Finding | null;
  controls: ComponentChildren;
}

/** One round from this board, with time to think. */
function settingsFrom({ turn, owner, nutrient, born, terrain_cells }: Match, settings: Settings): Settings {
  return { ...settings, rounds_to_win: 1, turn_seconds: 0, position: { turn, owner, nutrient, born, terrain_cells } };
}

/** The coach's part of an analysed replay's board. It keeps quiet while the turn before is still on show. */
export function useReview(
  props: BoardProps<Match, Settings>,
  match: Match,
  names: Names,
  grid: Grid,
  animating: boolean,
): Review {
  const { moment, ownSeat = null, tryAgain } = props;
  const analysis = props.analysis as Analysis | undefined;
  const [focus, refocus] = useFocus(analysis, moment.view, ownSeat);
  if (!analysis) return { finding: null, controls: null };
  const finding = animating ? null : findingAt(analysis, focus, match, names, grid);
  const controls = (
    <div class="spore-controls spore-commit spore-coaching">
      {hasVerdicts(analysis) && (
        <button
          type="button"
          class="button"
          data-repeats
          aria-pressed={focus.hindsight}
          onClick={() => refocus({ hindsight: !focus.hindsight })}
        >
          Hindsight
        </button>
      )}
      <BusyButton
        complain={site.complain}
        kind="primary"
        disabled={!finding}
        onClick={() => tryAgain?.(settingsFrom(match, moment.view.settings), focus.seat)}
      >
        Try it again
      </BusyButton>
    </div>
  );
  return { finding, controls };
}
