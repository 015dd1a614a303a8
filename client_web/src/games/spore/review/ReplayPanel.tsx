import { useMemo } from "preact/hooks";
import type { ReplayProps } from "../../contract";
import { fertileIn } from "../state/position";
import type { Analysis, Match, Settings, SporeMoment, TurnReport } from "../state/wire";
import { Names } from "../state/words";
import { Findings } from "./Findings";
import { Graph, type Sample } from "./Graph";
import { carries } from "./stops";

function territory(moments: SporeMoment[]): Sample[] {
  return moments.flatMap((moment, frame) => {
    const { match } = moment.view;
    if (!match || !(frame === 0 || carries(moment, "round_start", "turn_end"))) return [];
    const whole = fertileIn(match);
    const shares = match.counts.map((cells) => cells / whole);
    return { frame, round: match.round, played: match.turn - (match.result ? 0 : 1), shares, whole };
  });
}

/** The chances on each board of the territory graph, so that the two line up. */
function chances({ turns }: Analysis, boards: Sample[]): Sample[] {
  return boards.flatMap((board) => {
    const turn = (number: number) => turns.find((each) => each.round === board.round && each.turn === number);
    const shares = turn(board.played + 1)?.chances ?? turn(board.played)?.after;
    return shares ? { ...board, shares } : [];
  });
}

export function ReplayPanel({ moments, index, seek, showBoard, ownSeat, ...rest }: ReplayProps<Match, Settings>) {
  const analysis = rest.analysis as Analysis | undefined;
  const boards = useMemo(() => territory(moments), [moments]);
  const view = moments.at(-1)?.view;
  if (!view) return null;
  const { domination } = view.settings;
  const names = Names.in(view, null);
  const odds = analysis ? chances(analysis, boards) : [];
  const boardOf = (turn: Pick<TurnReport, "round" | "turn"> | null) =>
    odds.find(({ round, played }) => round === turn?.round && played + 1 === turn.turn);
  const shared = { names: names.all, index, seek };
  const show = (turn: TurnReport) => {
    seek(boardOf(turn)?.frame ?? turn.frame);
    showBoard();
  };

  return (
    <div class="stack">
      {analysis && <Findings analysis={analysis} view={view} names={names} ownSeat={ownSeat} show={show} />}
      <Graph
        {...shared}
        title="Territory"
        samples={boards}
        guide={{ share: domination / 100, label: "Domination" }}
        format={(share, { whole = 0 }) => String(Math.round(share * whole))}
      />
      <Graph
        {...shared}
        title="Winning chances"
        samples={odds}
        guide={{ share: 1 / names.all.length, label: "" }}
        marked={analysis?.rounds.flatMap(({ deciding }) => boardOf(deciding) ?? [])}
      />
    </div>
  );
}
