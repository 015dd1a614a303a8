import { useEffect, useRef, useState } from "preact/hooks";
import { prefersReducedMotion } from "../../../canvas/surface";
import { Stored } from "../../../state/stored";
import type { GameLink } from "../../contract";
import { site } from "../../preact";
import { type Pace, usePlayback } from "../animate/usePlayback";
import { plainKey } from "../input/keys";
import type { Pin } from "../render/markers";
import type { Scene } from "../render/scene";
import { cellsOf, Draft, sporeIn } from "../state/draft";
import { countCells, type Position, positionOf } from "../state/position";
import { conflictsOf, readTurns, type Turn } from "../state/turn";
import { useAnswer } from "../state/useAnswer";
import { simulate, useOutlook } from "../state/useForecast";
import { type Move, PASS } from "../state/wire";
import { Names, whereIs } from "../state/words";
import { Field } from "../ui/Field";
import { StatusLines } from "../ui/StatusLines";
import { Territory } from "../ui/Territory";
import { Control } from "../ui/Tool";
import { type Judgement, judge, LESSON_DOMINATION, LESSON_TURN, LESSONS, type Lesson, YOU } from "./lessons";

const PACE: Pace = { beatMs: 800, totalMs: 3600 };
const NAMES = new Names(["You", "Rival"], YOU);

type Props = Pick<GameLink, "query" | "announce"> & { play(): void };

interface Attempt extends Judgement {
  turn: Turn;
  after: Position;
}

/** The lesson to open, and how many have been passed. */
const progress = new Stored("spore-tutorial", { lesson: 0, passed: 0 });

function savedLesson(): number {
  const { lesson } = progress.refresh();
  return LESSONS[lesson] ? lesson : 0;
}

function useLesson(lesson: Lesson, query: Props["query"]) {
  // Each belongs to the lesson that it was made in, so turning the page needs no clean-up.
  const [drafted, setDrafted] = useState({ lesson, move: PASS });
  const [tried, setTried] = useState<{ lesson: Lesson; attempt: Attempt } | null>(null);
  const [playback, player] = usePlayback();
  const move = drafted.lesson === lesson ? drafted.move : PASS;
  const attempt = tried?.lesson === lesson ? tried.attempt : null;
  const change = (edit: (move: Move) => Move) =>
    setDrafted((last) => ({ lesson, move: edit(last.lesson === lesson ? last.move : PASS) }));
  const own = move.place === null ? null : move;
  const playOut = (rival: Move | null) =>
    simulate(query, lesson.position, LESSON_TURN, [own, rival], LESSON_DOMINATION);
  const { answer } = useAnswer(lesson, own, attempt ? null : () => playOut(null));

  const seal = async () => {
    if (!own) return site.toast("First choose an empty cell for your spore.");
    const outcome = await playOut(lesson.rival).catch(site.complain);
    const [turn] = readTurns(outcome?.events ?? []);
    if (!outcome || !turn) return;
    const after = { ...positionOf(outcome.board), fallow: outcome.board.fallow, spent: outcome.result !== null };
    setTried({ lesson, attempt: { turn, after, ...judge(lesson, own, turn, outcome) } });
    if (!prefersReducedMotion()) player.play(lesson.position, turn, PACE);
  };
  const reset = (to = PASS) => {
    player.stop();
    setTried(null);
    change(() => to);
  };
  const draft = attempt ? null : new Draft(move, lesson.position, YOU, change);
  return { draft, attempt, answer, playback, seal, reset, skip: player.stop };
}

function pinsOf({ pin, solution, rival }: Lesson, attempt: Attempt | null): Pin[] {
  const [cell, label] = attempt ? [rival.place, "Rival’s move"] : [solution.place, pin];
  return cell !== null && label ? [{ cell, label, strong: !attempt }] : [];
}

export function Tutorial({ query, announce, play }: Props) {
  const [number, setNumber] = useState(savedLesson);
  const lesson = LESSONS[number] as Lesson;
  const { draft, attempt, answer, playback, seal, reset, skip } = useLesson(lesson, query);
  const { claims, borders } = useOutlook(answer);
  const field = useRef<HTMLDivElement>(null);
  const [spotlit, spotlight] = useState<number[]>([]);
  const position = attempt?.after ?? lesson.position;

  const scene: Scene = {
    position,
    playback,
    borders,
    plan: draft && {
      ...draft.move,
      seat: YOU,
      nutrient: sporeIn(answer)?.nutrient ?? null,
      forecast: draft.move.place === null ? [] : claims,
    },
    conflicts: attempt ? conflictsOf(attempt.turn) : [],
    pins: pinsOf(lesson, attempt),
    stress: attempt && { cells: attempt.stalled, gain: false },
  };
  const headline = attempt ? `${lesson.title}: ${attempt.passed ? "well done" : "not quite"}` : lesson.title;
  const detail = attempt?.words ?? lesson.task;
  const marked = scene.pins
    ?.map(({ cell, label }) => ` The marked cell, “${label}”, is at ${whereIs(position.grid, cell)}.`)
    .join("");
  useEffect(() => announce(`${headline}. ${detail}${marked}`), [detail]);

  useEffect(() => {
    if (!attempt?.passed) return;
    progress.change({ lesson: (number + 1) % LESSONS.length, passed: Math.max(number + 1, progress.value.passed) });
  }, [attempt]);

  const turnTo = (lesson: number) => {
    if (!LESSONS[lesson]) return;
    reset();
    setNumber(lesson);
    progress.change({ lesson });
    spotlight([...position.owner.keys()]);
  };
  const last = number === LESSONS.length - 1;
  const done = attempt ? attempt.passed : number < progress.value.passed && draft?.blank;
  const onward: [string, () => void] = last ? ["Play the AI", play] : ["Next lesson", () => turnTo(number + 1)];
  const [label, proceed] = done ? onward : attempt ? ["Try again", () => reset()] : ["Seal move", seal];
  const showSolution = () => {
    if (attempt?.passed) return;
    reset(lesson.solution);
    spotlight(cellsOf(lesson.solution));
    announce("A good move is on the board. Seal it.");
  };

  return (
    <section
      class="spore spore-tutorial fills-rail"
      aria-label="Tutorial"
      data-playing={playback !== null}
      onKeyDown={(event) => plainKey(event) === "s" && !event.repeat && proceed()}
    >
      <header class="spore-score">
        <p class="spore-turn">
          Lesson {number + 1} of {LESSONS.length}
        </p>
        <Territory
          counts={countCells(playback?.beats[playback.index]?.to ?? position, 2)}
          area={position.owner.length}
          domination={LESSON_DOMINATION}
          names={NAMES}
        />
      </header>
      <Field
        scene={scene}
        context={{
          position,
          turn: LESSON_TURN + (attempt ? 1 : 0),
          names: NAMES,
          turns: attempt ? [attempt.turn] : [],
          borders,
        }}
        draft={draft}
        handle={field}
        announce={announce}
        onTouch={skip}
        spotlight={spotlit}
      />
      <div class="spore-deck">
        <StatusLines headline={headline} detail={detail} />
        <div class="spore-controls spore-commit">
          <Control kind="quiet" onClick={() => turnTo(number - 1)} off={number === 0}>
            Back
          </Control>
          <Control kind="quiet" onClick={showSolution} off={attempt?.passed}>
            Show me
          </Control>
          <Control kind="primary" onClick={proceed} off={!done && draft?.move.place === null}>
            {label}
          </Control>
        </div>
      </div>
    </section>
  );
}
