import { useRef } from "preact/hooks";
import { useGamePage } from "../games/useGamePage";
import { queryOf } from "../net/catalog";
import { useTitle } from "../tab/attention";
import { featured } from "../tab/site";
import { DeadEnd } from "../ui/Message";
import { announce, attempt } from "../ui/notices";
import { Pending } from "../ui/Pending";
import { playAlone } from "./start";

const { game } = featured;
const query = queryOf(game);

export function Learn() {
  const { page, error } = useGamePage(game);
  const starting = useRef(false);
  const play = async () => {
    if (starting.current) return;
    starting.current = true;
    await attempt(playAlone(game));
    starting.current = false;
  };
  useTitle("Learn");
  if (!page) return <Pending error={error} />;
  if (page.failure) return <DeadEnd title="No tutorial" text="It could not be loaded. Please reload the page." />;
  if (!page.Tutorial) return <DeadEnd title="No tutorial" text="This game has none." />;
  return (
    <div class="learn">
      <h1 class="sr-only">Learn to play</h1>
      <div class="stage">
        <page.Tutorial query={query} announce={announce} play={play} />
      </div>
    </div>
  );
}
