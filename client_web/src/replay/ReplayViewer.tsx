import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { GameBoard } from "../games/generic/GameBoard";
import type { GamePage } from "../games/page";
import { useGame } from "../net/catalog";
import type { GameInfo, Settings, Summary } from "../net/protocol";
import type { RoomView } from "../net/view";
import { playAgainstAi } from "../player/alone";
import { SettingsList } from "../schema/SettingsList";
import { identity } from "../state/identity";
import { useValue } from "../state/observable";
import { Button } from "../ui/Button";
import { PlayerName } from "../ui/Name";
import { toast } from "../ui/notices";
import { PlayerList } from "../ui/PlayerList";
import { type Ending, endingOf, headline, reasonText, wonText } from "../ui/result";
import { SeatMark } from "../ui/SeatMark";
import { CopyButton } from "../ui/Share";
import { Standings } from "../ui/Standings";
import { bringIntoSight } from "../ui/sight";
import { dateAndTime, inWords } from "../ui/words";
import { download, type Replay } from "./frames";
import { Playback } from "./playback";
import { Scrubber } from "./Scrubber";
import { type Coaching, useCoach } from "./useCoach";

export function ReplayViewer({ replay, page, analyse }: { replay: Replay; page: GamePage; analyse: boolean }) {
  const { summary, moments } = replay;
  const [playback] = useState(() => new Playback(replay, page));
  useLayoutEffect(() => () => playback.pause(), [playback]);
  const index = useValue(playback.index);
  const speed = useValue(playback.speed);
  const { player } = useValue(identity);
  const seat = summary.seats.findIndex((sitter) => player && sitter.player === player);
  const ownSeat = seat < 0 ? null : seat;
  const info = useGame(summary.game);
  const coaching = useCoach(replay, analyse);
  const { analysis } = coaching;
  const [moment, last] = [moments[index], moments.at(-1)];
  const ending = useMemo(() => endingOf(summary), [summary]);
  const reason = reasonText(ending, null, last && page.explainOutcome?.(last.view));
  const arena = useRef<HTMLDivElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void (analysis !== undefined && bringIntoSight(panel.current)), [analysis]);
  const showBoard = () => bringIntoSight(arena.current);
  return (
    <div class="table theatre">
      <h1 class="sr-only">Replay of {info?.title}</h1>
      <div ref={arena} class="arena">
        <Cast summary={summary} ending={ending} view={moment?.view} />
        <div class="screen">
          <div class="stage">
            {moment && (
              <GameBoard
                page={page}
                names={ending.names}
                moment={moment}
                seat={null}
                link={playback.link}
                replay
                online
                analysis={analysis}
                speed={speed}
                ownSeat={ownSeat}
                tryAgain={(settings, seat) => tryAgain(summary, settings, seat, info)}
                setBusy={playback.setBusy}
              />
            )}
          </div>
          <Scrubber playback={playback} />
        </div>
      </div>
      <div class="side stack">
        <section class="panel stack" aria-label="Result">
          <div>
            <h2>{headline(ending, null, info?.cooperative ?? false, last && page.headline?.(last.view))}</h2>
            <p class="muted small">{reason}</p>
            <p class="muted small">
              {dateAndTime(summary.ended)}
              {summary.rated && " · Rated"}
            </p>
          </div>
          <Standings ending={ending} own={ownSeat} />
          {info?.coach && analysis === undefined && <Coach coaching={coaching} />}
        </section>
        {page.ReplayPanel && (
          <div ref={panel} class="replay-panel panel">
            <page.ReplayPanel
              moments={moments}
              index={index}
              seek={playback.seek}
              showBoard={showBoard}
              ownSeat={ownSeat}
              analysis={analysis}
            />
          </div>
        )}
        <div class="row">
          {summary.replay && <CopyButton kind="small" link={`${location.origin}/replay/${summary.replay}`} />}
          {summary.replay && (
            <Button kind="small" onClick={() => download(summary)}>
              Download
            </Button>
          )}
          <a class="button small quiet" href="/replay">
            Open a file
          </a>
        </div>
        {info && (
          <details class="panel">
            <summary>Settings</summary>
            <SettingsList schema={info.settings} settings={summary.settings} />
          </details>
        )}
      </div>
    </div>
  );
}

/** An AI keeps its level, and the strongest stands in for a person. */
async function tryAgain({ game, seats }: Summary, settings: Settings, own: number, info?: GameInfo | null) {
  const levels = info?.levels.map(({ level }) => level) ?? [];
  const strongest = levels.at(-1) ?? "";
  const rivals = seats.map(({ ai }, seat) => (seat === own ? null : (levels.find((it) => it === ai) ?? strongest)));
  await playAgainstAi(game, settings, rivals);
  if (seats.some(({ ai }, seat) => seat !== own && ai !== rivals[seat])) {
    toast(`${inWords(strongest)} AI stands in. This match is unrated.`);
  }
}

/** As the seats stood at the moment on show. */
function Cast({ summary, ending, view }: { summary: Summary; ending: Ending; view?: RoomView }) {
  return (
    <section class={`players panel seats-${summary.seats.length}`} aria-label="Players">
      <PlayerList>
        {summary.seats.map((seat, index) => {
          const won = view?.outcome && wonText(ending, index);
          const out = view?.seats[index]?.eliminated && !view.outcome?.winners.includes(index);
          const standing = view?.outcome ? won : out && "Out";
          return (
            <li key={index} class={out ? "player out" : "player"}>
              <SeatMark seat={index} />
              <PlayerName player={{ ...seat, name: ending.names[index] ?? seat.name }} />
              {standing && <span class="standing small">{standing}</span>}
            </li>
          );
        })}
      </PlayerList>
    </section>
  );
}

function Coach({ coaching: { working, done, total, start } }: { coaching: Coaching }) {
  const progress = useRef<HTMLLabelElement>(null);
  useLayoutEffect(() => bringIntoSight(progress.current), [working]);
  if (!working) {
    return (
      <Button kind="primary" onClick={start}>
        Analyse
      </Button>
    );
  }
  return (
    <label ref={progress} class="coach small">
      {total ? `Analysing: ${done} of ${total} positions` : "Waiting for the coach…"}
      <progress max={total || 1} value={done} />
    </label>
  );
}
