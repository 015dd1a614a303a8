import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Stored } from "../../../state/stored";
import { site } from "../../preact";
import { Draft } from "./draft";
import { ownerOf, type Position } from "./position";
import { EMPTY, type Match, type Move, PASS, type SporeLink, type SporeMoment } from "./wire";

/** Room for a throttled timer, on top of two round trips to the server. */
const AUTO_SEAL_MS = 1200;
const RECHECK_MS = 500;
const DRAFTS_KEPT = 20;

const BLANK = { turn: "", place: -1, sacrifice: [] as number[] };
/** The latest draft, and under `others` those of the player's other matches. */
const saved = new Stored("spore-draft", { ...BLANK, others: [] as (typeof BLANK)[] });

function savedDrafts(): (typeof BLANK)[] {
  const { others, ...latest } = saved.refresh();
  return [latest, ...others].filter((draft) => draft?.turn && Array.isArray(draft.sacrifice));
}

function save(turn: string, { place, sacrifice }: Move): void {
  const room = turn.split(" ")[0];
  const others = savedDrafts().filter((draft) => !`${draft.turn}`.startsWith(`${room} `));
  saved.change({ turn, place: place ?? -1, sacrifice, others: others.slice(0, DRAFTS_KEPT - 1) });
}

function restore(turn: string, position: Position, seat: number | null): Move {
  const draft = savedDrafts().find((each) => each.turn === turn);
  if (!draft) return PASS;
  return {
    place: position.owner[draft.place] === EMPTY ? draft.place : null,
    sacrifice: draft.sacrifice.filter((cell) => ownerOf(position, cell) === seat),
  };
}

export interface MoveState {
  /** Null unless the viewer may choose now. */
  draft: Draft | null;
  /** The viewer's move, drafted or sealed; null for one who has none to make. */
  move: Move | null;
  seal(move: Move): void;
}

/** The viewer's move this turn. A draft outlasts a reload, and is sealed when the clock is about to run out. */
export function useMove(link: SporeLink, moment: SporeMoment, match: Match, position: Position, seat: number | null) {
  const turn = `${location.pathname.toUpperCase()} ${seat} ${JSON.stringify(moment.phaseId)}`;
  const restored = useMemo(() => restore(turn, position, seat), [turn]);
  const [edited, setEdited] = useState<{ turn: string; move: Move } | null>(null);
  const [sent, setSent] = useState<{ turn: string; move: Move } | null>(null);
  const sending = useRef("");

  const sitter = seat === null ? null : moment.view.seats[seat];
  const playing = seat !== null && moment.phase.at(-1) === "planning" && !sitter?.resigned;
  const sealed = match.my_move ?? (sent?.turn === turn ? sent.move : null);
  const drafted = edited?.turn === turn ? edited.move : restored;
  const change = (edit: (move: Move) => Move) =>
    setEdited((last) => ({ turn, move: edit(last?.turn === turn ? last.move : restored) }));
  const draft = playing && !sealed && !sitter?.ai ? new Draft(drafted, position, seat, change) : null;

  const seal = async (move: Move) => {
    if (sending.current === turn) return;
    sending.current = turn;
    setSent({ turn, move });
    if (await link.act({ type: "move", ...move }, moment.phaseId)) return;
    if (sending.current === turn) sending.current = "";
    setSent((last) => (last?.turn === turn ? null : last));
  };

  // From here on the view alone says so: if a failover loses the move, the draft comes back.
  useLayoutEffect(() => {
    if (!match.my_move) return;
    sending.current = "";
    setSent(null);
  }, [match.my_move]);

  useEffect(() => {
    if (edited) save(edited.turn, edited.move);
  }, [edited]);

  const due = draft && drafted.place !== null ? moment.deadline : null;
  const sealLatest = useRef(() => {});
  sealLatest.current = () => void seal(drafted);
  // Once for each deadline: a refusal brings the draft back, and must not start a loop.
  const tried = useRef<number | null>(null);
  useEffect(() => {
    if (due === null || tried.current === due) return;
    let wanted = true;
    const spare = () => due - link.now() - AUTO_SEAL_MS - 4 * link.lag();
    const sealInTime = async () => {
      // While the server is down its clock stands still, and the player will get the time back.
      const running = await link.confirmDeadline(due);
      if (!wanted) return;
      if (!running || spare() > RECHECK_MS) {
        timer = setTimeout(sealInTime, Math.max(spare(), RECHECK_MS));
        return;
      }
      tried.current = due;
      site.toast("Time was almost up, so your move was sealed.");
      sealLatest.current();
    };
    let timer = setTimeout(sealInTime, spare());
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [due, turn]);

  const state: MoveState = { draft, move: playing ? (sealed ?? draft?.move ?? null) : null, seal };
  return state;
}
