import { useEffect, useRef } from "preact/hooks";
import { Home } from "../home/Home";
import { connection, type Status } from "../net/connection";
import { offeredJwt } from "../net/jwt";
import { roomCodeIn } from "../net/room";
import { identity } from "../state/identity";
import { useValue } from "../state/observable";
import { address } from "../tab/router";
import { site } from "../tab/site";
import { Button } from "../ui/Button";
import { Confirmation } from "../ui/Dialog";
import { lazy } from "../ui/lazy";
import { DeadEnd, Message } from "../ui/Message";
import { Notices } from "../ui/notices";
import { Pending, Spores } from "../ui/Pending";
import { Header } from "./Header";
import { SignedOut } from "./SignedOut";

const RoomScreen = lazy(async () => (await import("../room/RoomScreen")).RoomScreen);
const Learn = lazy(async () => (await import("./rareScreens")).Learn);
const ReplayScreen = lazy(async () => (await import("./rareScreens")).ReplayScreen);
const Profile = lazy(async () => (await import("./rareScreens")).Profile);
const Leaderboard = lazy(async () => (await import("./rareScreens")).Leaderboard);

const TROUBLES: Partial<Record<Status, string>> = {
  offline: "You are offline. Reconnecting…",
  troubled: "The server is having trouble. Retrying…",
};

const FAREWELLS: Partial<Record<Status, { title: string; text: string; action?: string }>> = {
  banned: { title: "You are banned", text: "The operator of this server has banned your player." },
  deleted: { title: "Your player is deleted", text: "Its name, history and rating are gone.", action: "Start afresh" },
  outdated: { title: "This page is out of date", text: "The server has been updated.", action: "Reload" },
};

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function screenAt({ pathname, searchParams }: URL) {
  const [, section = "", id = ""] = pathname.split("/").map(unescaped);
  const name = section.toLowerCase();
  switch (id && name !== "r" && name !== "replay" ? null : name) {
    case "":
      return <Home />;
    case "r":
      return <RoomScreen code={roomCodeIn(id)} watch={searchParams.has("watch")} />;
    case "replay":
      return <ReplayScreen id={id} analyse={searchParams.has("analyse")} />;
    case "me":
      return <Profile />;
    case "leaderboard":
      return <Leaderboard />;
    case "learn":
      return <Learn />;
    default:
      return <DeadEnd title="No such page" text="There is no page at this address." />;
  }
}

function Screen({ url, status }: { url: URL; status: Status }) {
  const { user } = useValue(identity);
  const signingIn = useValue(offeredJwt) !== null;
  const greeted = useValue(connection.greeting) !== null;
  const farewell = FAREWELLS[status];
  if (status === "signed_out") return <SignedOut />;
  if (farewell) {
    return (
      <Message title={farewell.title}>
        <p class="muted">{farewell.text}</p>
        {farewell.action && (
          <Button kind="primary" onClick={() => (status === "deleted" ? location.assign("/") : location.reload())}>
            {farewell.action}
          </Button>
        )}
      </Message>
    );
  }
  // A screen would ask for a name, or offer what the server is about to refuse.
  if (!greeted && (signingIn || !(site.guests || user))) return <Pending />;
  return screenAt(url);
}

export function App() {
  const url = useValue(address);
  const status = useValue(connection.status);
  const main = useRef<HTMLElement>(null);
  // Each visit starts its screen afresh, as a page load would.
  const visit = useRef({ url, count: 0 });
  if (visit.current.url !== url) visit.current = { url, count: visit.current.count + 1 };
  const { count } = visit.current;
  useEffect(() => {
    if (count && document.activeElement?.closest("main") !== main.current) main.current?.focus({ preventScroll: true });
  }, [count]);
  return (
    <>
      <Header />
      <div class="link-status" role="status">
        {TROUBLES[status] && (
          <p>
            <Spores /> {TROUBLES[status]}
          </p>
        )}
      </div>
      <main key={count} ref={main} tabIndex={-1}>
        <Screen url={url} status={status} />
      </main>
      <Confirmation />
      <Notices />
    </>
  );
}
