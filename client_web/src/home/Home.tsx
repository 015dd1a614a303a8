import { useEffect, useRef, useState } from "preact/hooks";
import { useGame } from "../net/catalog";
import { roomCodeIn } from "../net/room";
import { joinQueue, queue, soughtFor } from "../player/queue";
import { awaitsItsPlayers, myRooms } from "../player/rooms";
import { useValue } from "../state/observable";
import { chime, useTitle } from "../tab/attention";
import { navigate } from "../tab/router";
import { featured, type GameHome, others } from "../tab/site";
import { Button } from "../ui/Button";
import { TextForm } from "../ui/TextForm";
import { CreateRoom } from "./CreateRoom";
import { Ladder } from "./Ladder";
import { Badge, Picture } from "./Picture";
import { RoomList } from "./RoomList";
import { Searching } from "./Searching";
import { playAlone, playableAlone } from "./start";
import { YourGames } from "./YourGames";

function joinByCode(typed: string): void {
  const code = roomCodeIn(typed);
  if (!code) throw new Error("Type a room’s code, or paste its link.");
  navigate(`/r/${encodeURIComponent(code)}`);
}

export function Home() {
  const [creating, setCreating] = useState<string | null>(null);
  const mine = useValue(myRooms);
  useMovesDue(mine?.filter((room) => room.your_move).length);
  return (
    <div class="home page">
      <Hero onCreate={() => setCreating(featured.game)} />
      <div class="stack home-lists">
        {!!mine?.length && <YourGames rooms={mine} />}
        <RoomList except={mine?.map(({ room }) => room) ?? []} />
      </div>
      <div class="stack home-side">
        <div class="panel">
          <TextForm label="Room code or link" verb="Join" literal onSubmit={joinByCode} />
        </div>
        {others.map((home, index) => (
          <GameCard key={home.game} home={home} index={index} onCreate={() => setCreating(home.game)} />
        ))}
      </div>
      {creating && <CreateRoom initialGame={creating} onClose={() => setCreating(null)} />}
    </div>
  );
}

function useMovesDue(due: number | undefined): void {
  const before = useRef(due);
  useTitle(due ? `● Your move (${due})` : null);
  useEffect(() => {
    if (due && before.current !== undefined && due > before.current) chime();
    before.current = due;
  }, [due]);
}

/** Letters in a headline, beyond which it is set smaller. */
const SHORT_HEADLINE = 40;

function Hero({ onCreate }: { onCreate(): void }) {
  const { game, headline, pitch, seats, cooperative, quick_match_seats, tutorial } = featured;
  const waiting = useValue(queue);
  const info = useGame(game);
  const alone = playableAlone(game);
  const hasLadder = info && info.levels.length > 1 && !cooperative && seats > 1;
  const reserved = useValue(myRooms)?.find(awaitsItsPlayers);
  const create = (
    <Button kind={alone || reserved ? "large" : "primary large"} onClick={onCreate}>
      Create a room
    </Button>
  );
  return (
    <section class="hero">
      <Picture />
      <h1 class={headline.length > SHORT_HEADLINE ? "long" : undefined} dir="auto">
        {headline}
      </h1>
      <p class="hero-pitch muted" dir="auto">
        {pitch}
      </p>
      {waiting ? (
        <Searching {...waiting} />
      ) : (
        <div class="hero-actions">
          {reserved && (
            <a class="button primary large" href={`/r/${reserved.room}`}>
              Your match is waiting
            </a>
          )}
          {alone ? (
            <Button kind={reserved ? "large" : "primary large"} onClick={() => playAlone(game)}>
              {seats > 1 ? "Play the AI" : "Play"}
            </Button>
          ) : (
            create
          )}
          {quick_match_seats && (
            <Button kind="large" onClick={() => joinQueue(game)}>
              Quick match
            </Button>
          )}
          {alone && create}
        </div>
      )}
      <div class="hero-more">
        {!waiting && hasLadder && <Ladder info={info} />}
        {!waiting && (quick_match_seats ?? 0) > 2 && (
          <p class="muted small">A quick match needs {quick_match_seats} players.</p>
        )}
        {tutorial && (
          <p class="muted">
            New here? <a href="/learn">Learn in two minutes</a>
          </p>
        )}
      </div>
    </section>
  );
}

function GameCard({ home, index, onCreate }: { home: GameHome; index: number; onCreate(): void }) {
  const { game, title, pitch, cooperative, quick_match_seats } = home;
  return (
    <section class="panel stack" aria-label={title}>
      <div class="game-card">
        <Badge home={home} index={index} />
        <div>
          <h2>{title}</h2>
          <p class="muted small">{pitch}</p>
        </div>
      </div>
      <div class="row">
        {playableAlone(game) && <Button onClick={() => playAlone(game)}>Play {title}</Button>}
        <Button kind="quiet" onClick={onCreate}>
          With friends
        </Button>
        {quick_match_seats && !cooperative && (
          <Button kind="quiet" onClick={() => joinQueue(game)}>
            Find {soughtFor(game)}
          </Button>
        )}
      </div>
    </section>
  );
}
