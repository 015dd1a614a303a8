import { connection } from "../net/connection";
import { useRequest } from "../net/useRequest";
import { rename } from "../player/name";
import { identity } from "../state/identity";
import { useValue } from "../state/observable";
import { preferences, type Theme } from "../state/preferences";
import { useTitle } from "../tab/attention";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { confirmed } from "../ui/Dialog";
import { toast } from "../ui/notices";
import { Pending } from "../ui/Pending";
import { TextForm } from "../ui/TextForm";
import { counted } from "../ui/words";
import { Account } from "./Account";
import { History } from "./History";
import { useRatedGames } from "./rated";
import { Transfer } from "./Transfer";

const THEMES: [Theme, string][] = [
  ["system", "System"],
  ["light", "Light"],
  ["dark", "Dark"],
];
const SWITCH: [boolean, string][] = [
  [true, "On"],
  [false, "Off"],
];

async function deleteMe(): Promise<void> {
  const text = identity.value.user
    ? "Your history and rating are deleted for good, and any running match is resigned. You keep your account."
    : "Your name, history and rating are deleted for good, and any running match is resigned.";
  if (!(await confirmed({ title: "Delete your player?", text, verb: "Delete for good" }))) return;
  await connection.request("delete_me", {});
  connection.status.set("deleted");
}

export function Profile() {
  const { name, user, fixedName } = useValue(identity);
  const { theme, sound } = useValue(preferences);
  const save = (typed: string) => rename(typed).then(() => toast("Your name is saved."));
  useTitle("You");
  return (
    <div class="profile page">
      <h1>
        <bdi class="name">{name || "You"}</bdi>
      </h1>
      <div class="stack">
        <Ratings />
        <History />
      </div>
      <div class="stack">
        <section class="panel stack" aria-label="Preferences">
          {!fixedName && <TextForm label="Your name" verb="Save" initial={name} onSubmit={save} />}
          <Choice label="Theme" options={THEMES} value={theme} onChange={(theme) => preferences.change({ theme })} />
          <Choice label="Sound" options={SWITCH} value={sound} onChange={(sound) => preferences.change({ sound })} />
        </section>
        {user ? <Account /> : <Transfer />}
        <Button kind="quiet danger" onClick={deleteMe}>
          Delete my player
        </Button>
      </div>
    </div>
  );
}

function Ratings() {
  const games = useRatedGames();
  const { value, error } = useRequest(() => connection.request("profile", {}), []);
  const ratings = Object.entries(value?.ratings ?? {}).filter(([, { matches }]) => matches > 0);
  if (games?.length === 0) return null;
  return (
    <section class="panel stack" aria-labelledby="rating-title">
      <div class="row spread">
        <h2 id="rating-title">Rating</h2>
        <a class="small" href="/leaderboard">
          See the leaderboard
        </a>
      </div>
      {!value && <Pending error={error} />}
      {value && !ratings.length && <p class="empty">Finish a quick match to get a rating.</p>}
      {ratings.map(([game, { rating, matches, rank, provisional }]) => (
        <p key={game} class="rating">
          <strong class="digits">{Math.round(rating)}</strong>
          <span class="muted">
            {games?.find((info) => info.game === game)?.title ?? game} · {counted(matches, "match", "matches")}
            {rank !== null && ` · Rank ${rank}`}
            {provisional && " · Provisional"}
          </span>
        </p>
      ))}
    </section>
  );
}
