import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { prefersReducedMotion } from "../../../canvas/surface";
import { Modal } from "../../../ui/Modal";
import type { BoardProps } from "../../contract";
import { site } from "../../preact";
import { rewind } from "../animate/beats";
import { BRISK, hastened, READABLE, usePlayback } from "../animate/usePlayback";
import { plainKey } from "../input/keys";
import type { Scene } from "../render/scene";
import { type Finding, pinsOfMoves } from "../review/coach";
import { cellsOf, sporeIn } from "../state/draft";
import { countCells, fertileIn, type Position, positionOf } from "../state/position";
import { conflictsOf, type Turn } from "../state/turn";
import { useFinalBoard } from "../state/useFinalBoard";
import { useForecast } from "../state/useForecast";
import { useLate } from "../state/useLate";
import { useMove } from "../state/useMove";
import { useTurns } from "../state/useTurns";
import type { Match, Settings } from "../state/wire";
import { describeTurn, Names } from "../state/words";
import { Field } from "./Field";
import { KeyList, Legend } from "./Legend";
import { MoveControls, useCommands } from "./MoveControls";
import { StatusLines } from "./StatusLines";
import { draftStatus, endStatus, playbackStatus, replayStatus, waitingStatus, warnIfLate } from "./status";
import { Territory } from "./Territory";
import { Control, Tool } from "./Tool";
import { useReview } from "./useReview";

type Props = BoardProps<Match, Settings>;

export function Board(props: Props) {
  const shown = useFinalBoard(props.link, props.moment, props.seat);
  const { match } = shown.moment.view;
  return match && <MatchBoard {...props} {...shown} match={match} />;
}

function usePosition(match: Match): Position {
  const { owner, nutrient, born, fallow, result, turn } = match;
  return useMemo(() => positionOf(match, result ? fallow : []), [owner, nutrient, born, turn, !result]);
}

/** The round's turns, each animated as it is played, and the last one again on request. */
function useShow(props: Props, position: Position, spotlight: (cells: number[]) => void) {
  const { link, seat, replay, speed = 1, setBusy } = props;
  const [playback, player] = usePlayback();
  /** The animation is the first sight of its turn, and not a second look. */
  const first = useRef(false);
  const watched = useRef<{ turn: Turn; before: Position } | null>(null);

  const turns = useTurns(link, (turn, now, { view }) => {
    link.announce(describeTurn(turn, Names.in(now.view, seat), position.grid));
    if (!view.match) return;
    watched.current = { turn, before: positionOf(view.match) };
    if (prefersReducedMotion() || document.hidden) return player.stop();
    // Now, and not after the render, or the result would flash up first.
    setBusy(true);
    first.current = true;
    const clocked = now.deadline !== null && !replay;
    player.play(watched.current.before, turn, clocked ? { ...BRISK, totalMs: turn.showMs } : hastened(BRISK, speed));
  });

  useLayoutEffect(
    () =>
      link.subscribe((now, before) => {
        if (before && !now.events.some(({ kind }) => kind === "round_start")) return;
        watched.current = null;
        player.stop();
        setBusy(false);
      }),
    [link],
  );
  useEffect(() => {
    if (!playback) setBusy(false);
  }, [playback]);
  useEffect(() => () => setBusy(false), []);

  const last = turns.at(-1);
  const again = () => {
    if (!last) return;
    first.current = false;
    spotlight(last.moves.flatMap(cellsOf));
    const seen = watched.current?.turn.number === last.number ? watched.current.before : null;
    player.play(seen ?? rewind(position, last), last, READABLE);
  };
  return { turns, last, playback, revealing: playback !== null && first.current, again, skip: player.stop };
}

/** Also after a jump to the same turn, which is what a second "Show on the board" is. */
function useFindingInSight(link: Props["link"], finding: Finding | null, spotlight: (cells: number[]) => void) {
  useLayoutEffect(() => {
    if (!finding) return;
    const { pins = [], stress, plan } = finding.drawing;
    const show = () => spotlight([...pins.map(({ cell }) => cell), ...(stress?.cells ?? []), ...cellsOf(plan)]);
    show();
    return link.subscribe(show);
  }, [link, finding?.status.detail]);
}

function MatchBoard(props: Props & { match: Match }) {
  const { moment, seat, link, match, replay } = props;
  const { view } = moment;
  const { settings } = view;
  const names = Names.in(view, seat);
  const position = usePosition(match);
  const field = useRef<HTMLDivElement>(null);
  const [legendOpen, setLegendOpen] = useState(false);
  const [spotlit, spotlight] = useState<number[]>([]);

  const { turns, last, playback, revealing, again, skip } = useShow(props, position, spotlight);
  const { draft, move, seal } = useMove(link, moment, match, position, seat);
  const { preview, claims, borders } = useForecast(link, match, settings, position, move);
  const late = useLate(link, settings.turn_seconds ? seat : null);
  const commands = useCommands({
    link,
    view,
    seat,
    grid: position.grid,
    draft,
    preview: preview.answer,
    seal,
    spotlight,
  });
  const { finding, controls } = useReview(props, match, names, position.grid, playback !== null);
  useFindingInSight(link, finding, spotlight);

  const placed = move !== null && move.place !== null;
  const untouched = !placed && !move?.sacrifice.length && !finding;
  const nutrient = sporeIn(preview.answer)?.nutrient ?? null;
  const scene: Scene = {
    position,
    playback,
    plan: move && seat !== null ? { ...move, seat, nutrient, forecast: placed ? claims : [] } : null,
    borders: finding ? [] : borders,
    conflicts: last && untouched && !match.result ? conflictsOf(last) : [],
    pins: replay && last ? pinsOfMoves(last.moves, names) : [],
    ...finding?.drawing,
  };

  const settled =
    finding?.status ??
    (replay && last ? replayStatus(last, endStatus(view, match, names), names, position.grid) : null) ??
    endStatus(view, match, names) ??
    (draft && seat !== null
      ? warnIfLate(draftStatus(draft.move, preview.answer, match, seat), late)
      : waitingStatus(view, names, move, replay));
  const spoken = `${settled.headline}. ${settled.detail}`;
  const worthSaying = (!view.outcome || replay) && (draft ? preview.current : Boolean(match.result || move || finding));
  useEffect(() => {
    if (worthSaying) link.announce(spoken);
  }, [worthSaying, spoken]);

  const between = moment.phase.at(-1) === "over";
  const sitter = seat === null ? null : view.seats[seat];
  const awaited = between && seat !== null && view.waiting.includes(seat);
  const ready = () => {
    if (awaited) link.act({ type: "ready", ready: true }, moment.phaseId);
    field.current?.focus({ preventScroll: true });
  };

  const shortcuts: Record<string, (() => void) | undefined> = {
    s: between ? ready : commands.seal.run,
    r: commands.ring.run,
    c: commands.clear.run,
    h: commands.hint?.run,
    l: again,
    t: () => link.announce(`Round ${match.round}, turn ${match.turn}. Cells: ${names.score(match.counts)}.`),
    escape: skip,
  };
  const press = (event: KeyboardEvent) => {
    const key = plainKey(event) ?? "";
    const shortcut = shortcuts[key];
    if (!shortcut || event.repeat) return;
    event.preventDefault();
    if (key === "s") site.guardPress(event);
    shortcut();
  };

  const beat = playback?.beats[playback.index];
  const undecided = revealing && match.result?.winner != null && match.result.reason !== "resign";
  const playing = sitter && !sitter.resigned;
  // The page around the board tells the result of a match.
  const deckEmpty = view.outcome !== null && !playback && !replay;
  return (
    <section class="spore fills-rail" aria-label="Spore Field" onKeyDown={press} data-playing={playback !== null}>
      <header class="spore-score">
        <p class="spore-turn">
          Round {match.round} · Turn {playback?.turn.number ?? match.turn}
        </p>
        <Territory
          counts={beat ? countCells(beat.to, match.counts.length) : match.counts}
          area={fertileIn(position)}
          domination={settings.domination}
          names={names}
          wins={match.wins.map((wins, index) => (undecided && index === match.result?.winner ? wins - 1 : wins))}
          roundsToWin={settings.rounds_to_win}
        />
      </header>
      <Field
        scene={scene}
        context={{ position, turn: match.turn + (match.result ? 1 : 0), names, turns, borders }}
        draft={draft}
        handle={field}
        announce={(text) => link.announce(text)}
        onTouch={skip}
        spotlight={spotlit}
      >
        <Tool
          icon={playback ? "skip" : "again"}
          label={playback ? "Skip the animation" : "Show the last turn again"}
          onClick={playback ? skip : again}
          off={!playback && !last}
        />
        <Tool icon="legend" label="Legend" onClick={() => setLegendOpen(true)} />
      </Field>
      <div class="spore-side">
        <Legend seat={seat ?? 0} rocks={settings.terrain === "rocks"} />
      </div>
      <div class={between && !playback ? "spore-deck spore-between" : "spore-deck"} hidden={deckEmpty}>
        <StatusLines {...(playback ? playbackStatus(playback, names) : settled)} />
        {controls}
        {playing && (!view.outcome || revealing) && !between && <MoveControls commands={commands} />}
        {playing && between && (
          <div class="spore-controls spore-commit">
            <Control kind="primary" onClick={ready} off={!awaited}>
              {awaited ? `Ready for round ${match.round + 1}` : "Waiting for the next round"}
            </Control>
          </div>
        )}
      </div>
      {legendOpen && (
        <Modal title="Legend" onOpen={site.guardDialog} onClose={() => setLegendOpen(false)}>
          <Legend seat={seat ?? 0} rocks={settings.terrain === "rocks"} />
          <KeyList />
        </Modal>
      )}
    </section>
  );
}
