import { useState } from "preact/hooks";
import { connection } from "../net/connection";
import type { AnswerTo, GameInfo } from "../net/protocol";
import { useRequest } from "../net/useRequest";
import { joinQueue } from "../player/queue";
import { identity } from "../state/identity";
import { useTitle } from "../tab/attention";
import { navigate } from "../tab/router";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { DeadEnd } from "../ui/Message";
import { Name } from "../ui/Name";
import { Pending } from "../ui/Pending";
import { tagged } from "../ui/people";
import { useRatedGames } from "./rated";

export function Leaderboard() {
  const rated = useRatedGames();
  if (!rated) return <Pending />;
  if (!rated[0]) return <DeadEnd title="No leaderboard" text="No game on this site has ratings." />;
  return <Standings rated={rated} first={rated[0].game} />;
}

function Standings({ rated, first }: { rated: GameInfo[]; first: string }) {
  const [game, setGame] = useState(first);
  const { value, error } = useRequest(() => connection.request("leaderboard", { game }), [game]);
  const play = () => {
    joinQueue(game);
    navigate("/");
  };
  useTitle("Leaderboard");
  return (
    <div class="leaderboard page stack">
      <div class="row spread">
        <h1>Leaderboard</h1>
        <Button kind="primary" onClick={play}>
          Quick match
        </Button>
      </div>
      {rated.length > 1 && (
        <Choice label="Game" options={rated.map((info) => [info.game, info.title])} value={game} onChange={setGame} />
      )}
      <div class="panel">
        {(!value || error) && <Pending error={error} />}
        {value?.players.length === 0 && (
          <p class="empty">Nobody is rated yet. The first quick match puts you on top.</p>
        )}
        {!!value?.players.length && (
          <table>
            <thead>
              <tr>
                <th>Rank</th>
                <th>Player</th>
                <th>Rating</th>
                <th>Matches</th>
              </tr>
            </thead>
            <Ranks players={value.players} provisional={false} />
            <Ranks players={value.players} provisional />
          </table>
        )}
      </div>
      <p class="muted small">
        Only quick matches are rated. Walking away after your first move is a loss. A rating is provisional for about
        ten matches, and wins over newcomers count for little.
      </p>
    </div>
  );
}

function Ranks({ players, provisional }: { players: AnswerTo<"leaderboard">["players"]; provisional: boolean }) {
  const rows = players.filter((row) => row.provisional === provisional);
  if (!rows.length) return null;
  return (
    <tbody>
      {provisional && (
        <tr>
          <th colSpan={4} scope="rowgroup">
            Provisional
          </th>
        </tr>
      )}
      {rows.map((row) => (
        <tr key={row.player} aria-current={row.player === identity.value.player}>
          <td>
            <span class={!provisional && row.rank !== null && row.rank <= 3 ? "rank podium" : "rank"}>{row.rank}</span>
          </td>
          <td>
            <Name>{tagged(row, players)}</Name>
          </td>
          <td class="digits">{Math.round(row.rating)}</td>
          <td class="digits muted">{row.matches}</td>
        </tr>
      ))}
    </tbody>
  );
}
