import { useEffect } from "preact/hooks";
import type { Outcome } from "../../games/contract";
import { connection } from "../../net/connection";
import { delay, useRequest } from "../../net/useRequest";
import { useRunOfLosses } from "../../player/ladder";
import { joinQueue } from "../../player/queue";
import { wayBack } from "../../tab/site";
import { Button } from "../../ui/Button";
import { Names } from "../../ui/Name";
import { announce } from "../../ui/notices";
import { isPerson } from "../../ui/people";
import { fate, headline, placingText, reasonText } from "../../ui/result";
import { SeatMark } from "../../ui/SeatMark";
import { Standings } from "../../ui/Standings";
import { inWords, signed } from "../../ui/words";
import type { Here } from "../common/context";

const RATING_TRIES = 5;

export function Result({ here, outcome }: { here: Here; outcome: Outcome }) {
  const { view, info, page, played, room, isHost } = here;
  const title = headline(outcome, played, info.cooperative, page.headline?.(view));
  const placing = played === null ? "" : placingText(outcome, played);
  const reason = `${reasonText(outcome, played, page.explainOutcome?.(view))} ${placing}`.trim();
  const won = played !== null && fate(outcome, played, info.cooperative) === "Won";
  const againstPeople = played !== null && !info.cooperative && view.seats.every((other) => !other || isPerson(other));
  const change = useRatingChange(againstPeople && !outcome.aborted ? outcome.replay : null);
  const wantsRival = change !== null || (againstPeople && outcome.aborted && info.quick_match && !view.private);
  const easier = won ? undefined : levelBeside(here, -1);
  const struggling = useRunOfLosses(view.game, easier && !outcome.aborted ? outcome.replay : null);
  useEffect(() => announce(`${title} ${reason}`), [title, reason]);
  const findAnother = async () => {
    await connection.request("leave", { room: room.code });
    joinQueue(view.game);
  };
  return (
    <section class={won ? "result won panel stack" : "result panel stack"} aria-label="Result">
      <div class="result-head">
        {!outcome.aborted && <WinnersMarks winners={outcome.winners} />}
        <div class="grow">
          <h2>{title}</h2>
          <p class="muted small">{reason}</p>
        </div>
        {change !== null && <span class={change < 0 ? "badge warn" : "badge good"}>Rating {signed(change)}</span>}
      </div>
      <Standings ending={outcome} own={played} />
      <div class="row">
        <Again here={here} level={won ? levelBeside(here, 1) : struggling ? easier : undefined} won={won} />
        {wantsRival && <Button onClick={findAnother}>New rival</Button>}
      </div>
      <div class="row result-links">
        {outcome.replay && <a href={`/replay/${outcome.replay}`}>Replay</a>}
        {outcome.replay && info.coach && <a href={`/replay/${outcome.replay}?analyse`}>Analyse</a>}
        {isHost && (
          <Button kind="link" onClick={() => room.act({ type: "to_lobby" })}>
            Change settings
          </Button>
        )}
        {wayBack && <a href={wayBack.href}>{wayBack.text}</a>}
      </div>
    </section>
  );
}

function WinnersMarks({ winners }: { winners: number[] }) {
  if (!winners.length) return null;
  return (
    <div class={winners.length > 1 ? "winners team" : "winners"}>
      {winners.map((seat) => (
        <SeatMark key={seat} seat={seat} />
      ))}
    </div>
  );
}

/** Ratings are worked out just after the match, so the history may take a moment to have it. */
function useRatingChange(replay: string | null): number | null {
  const find = async () => {
    for (let tries = 0; replay && tries < RATING_TRIES; tries++) {
      const match = (await connection.request("history", {})).matches.find((past) => past.replay === replay);
      if (match && (!match.rated || match.rating_change !== null)) return match.rating_change;
      await delay(500 * 2 ** tries);
    }
    return null;
  };
  return useRequest(find, [replay]).value ?? null;
}

/** The level one above or below the strongest rival, where the rivals are all AI and the player may change them. */
function levelBeside({ view, info, seat, isHost }: Here, step: 1 | -1): string | undefined {
  const rivals = view.seats.filter((_, index) => index !== seat);
  if (info.cooperative || !isHost || rivals.some((rival) => !rival || isPerson(rival))) return undefined;
  const ranks = rivals.map((rival) => info.levels.findIndex(({ level }) => level === rival?.ai));
  return info.levels[Math.max(...ranks) + step]?.level;
}

function Again({ here, level, won }: { here: Here; level: string | undefined; won: boolean }) {
  const { view, info, mine, seat, room } = here;
  const free = view.seats.includes(null);
  if (!mine)
    return free && !view.reserved ? <Button onClick={() => room.act({ type: "sit" })}>Take a seat</Button> : null;
  if (free) return <p class="muted small">A rematch needs every seat filled.</p>;
  const others = view.seats.filter(isPerson).filter((other) => other !== mine);
  if (mine.rematch) {
    return (
      <>
        <p class="sr-only" role="status">
          Waiting for <Names names={others.filter((other) => !other.rematch).map(({ name }) => name)} />…
        </p>
        <Button onClick={() => room.act({ type: "rematch", rematch: false })}>Withdraw offer</Button>
      </>
    );
  }
  const rematch = () => room.act({ type: "rematch" });
  const changeLevel = async () => {
    const rivals = [...view.seats.keys()].filter((index) => index !== seat);
    await Promise.all([
      ...rivals.flatMap((index) => [room.act({ type: "remove_ai", seat: index }), room.act({ type: "add_ai", level })]),
      rematch(),
    ]);
  };
  const asked = others.some((other) => other.rematch);
  return (
    <>
      {level && (
        <Button kind="primary" onClick={changeLevel}>
          {won ? "Next level" : "Easier level"}: {inWords(level)}
        </Button>
      )}
      <Button kind={level ? "" : "primary"} onClick={rematch}>
        {info.cooperative ? "Play again" : asked ? "Accept rematch" : "Rematch"}
      </Button>
    </>
  );
}
