import { useRef, useState } from "preact/hooks";
import type { Seat } from "../../net/view";
import { rename } from "../../player/name";
import { leaveRoom } from "../../player/seat";
import { allowsSeats } from "../../schema/seats";
import { identity } from "../../state/identity";
import { useValue } from "../../state/observable";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { isolated } from "../../ui/Name";
import { isPerson } from "../../ui/people";
import { bringIntoSight } from "../../ui/sight";
import { TextForm } from "../../ui/TextForm";
import { counted, listed } from "../../ui/words";
import { Chat } from "../common/Chat";
import type { Here } from "../common/context";
import { HostWait } from "../common/HostWait";
import { FoldedInvite, Invite } from "../common/Invite";
import { Seats } from "../common/Seats";
import { Setup } from "./Setup";

export function Lobby({ here }: { here: Here }) {
  const { room, view, info, page } = here;
  const invite = useRef<HTMLElement>(null);
  const invitation = !view.reserved && (
    <section ref={invite} class="lobby-invite panel stack" aria-labelledby="invite-title">
      <h2 id="invite-title">Invite</h2>
      <Invite code={room.code} />
    </section>
  );
  return (
    <div class="lobby page">
      <div class="lobby-head row">
        <h1>{info.title}</h1>
        <span class="badge">{view.private ? "Private" : "Public"}</span>
        <span class="grow" />
        {!view.reserved && (
          <Button kind="small invite-jump" onClick={() => bringIntoSight(invite.current)}>
            Invite
          </Button>
        )}
        {view.reserved ? (
          <a class="button small quiet" href="/">
            Home
          </a>
        ) : (
          <Button kind="small quiet" onClick={() => leaveRoom(room.code, false)}>
            Leave room
          </Button>
        )}
      </div>
      <div class="lobby-column stack">
        <section class="lobby-seats panel stack" aria-labelledby="players-title">
          <div class="row spread">
            <h2 id="players-title">Players</h2>
            <ChangeName />
          </div>
          {view.reserved && <Awaited here={here} />}
          <Seats here={here} />
          {!view.reserved && <Go here={here} />}
        </section>
        {/* A preview fills the other column. Without one, there is more room there than under the seats. */}
        {page.Preview && invitation}
      </div>
      <div class="lobby-column stack">
        {!page.Preview && invitation}
        <Setup here={here} />
        {(page.Rules || info.description) && (
          <details class="panel">
            <summary>Rules</summary>
            {page.Rules ? <page.Rules /> : <p>{info.description}</p>}
          </details>
        )}
        {view.reserved && <FoldedInvite kind="panel" title="Invite someone to watch" code={room.code} />}
        <Chat room={room} />
      </div>
    </div>
  );
}

function ChangeName() {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  if (useValue(identity).fixedName) return null;
  return (
    <>
      <Button kind="link small" onClick={() => setOpen(true)}>
        Change your name
      </Button>
      {open && (
        <Dialog title="Change your name" onClose={close}>
          <TextForm
            label="Your name"
            verb="Save"
            initial={identity.value.name}
            primary
            onSubmit={(name) => rename(name).then(close)}
          />
        </Dialog>
      )}
    </>
  );
}

/** A room with reserved seats has no host, and nobody says that they are ready. */
function Awaited({ here: { view, mine } }: { here: Here }) {
  const absent = view.seats.filter(isPerson).filter((seat) => !seat.online);
  return (
    <div class="awaited" role="status">
      {absent.length > 0 && <strong>Waiting for {listed(absent.map(({ name }) => isolated(name)))} to join. </strong>}
      <p class="muted small">
        {!mine && "You are watching. "}
        The match starts by itself when everyone is here.
      </p>
    </div>
  );
}

function holdUp({ view, info, mine }: Here): string | null {
  const guests = view.seats.filter(isPerson).filter((seat) => seat.player !== view.host);
  const free = view.seats.filter((seat) => !seat).length;
  const named = (seats: Seat[]) => seats.map(({ name }) => isolated(name)).join(", ");
  const [offline, unready] = [guests.filter((seat) => !seat.online), guests.filter((seat) => !seat.ready)];
  if (!allowsSeats(info, view.seats.length - free)) return `Waiting for ${counted(free, "more player")}.`;
  if (mine && unready.includes(mine)) return "The host can start once you are ready.";
  if (offline.length) return `${named(offline)} ${offline.length > 1 ? "are" : "is"} offline.`;
  return unready.length ? `Waiting for ${named(unready)} to be ready.` : null;
}

/** With seats still free, the button says how many will play. */
function startLabel({ view, info }: Here): string {
  const seated = view.seats.filter(Boolean).length;
  if (seated === view.seats.length || !allowsSeats(info, seated)) return "Start";
  return seated === 1 ? "Start alone" : `Start with ${seated}`;
}

function Go({ here }: { here: Here }) {
  const { room, view, mine, isHost } = here;
  const obstacle = holdUp(here);
  const free = view.seats.filter((seat) => !seat).length;
  const allSet = free ? `${counted(free, "seat is", "seats are")} still free.` : "Everyone is ready.";
  return (
    <div class="go stack">
      {isHost && (
        <Button
          kind="primary large"
          disabled={obstacle !== null}
          onClick={() => room.act({ type: "start", fit: free > 0 })}
        >
          {startLabel(here)}
        </Button>
      )}
      {!isHost && mine && (
        <Button
          kind={mine.ready ? "large" : "primary large"}
          onClick={() => room.act({ type: "ready", ready: !mine.ready })}
        >
          {mine.ready ? "Not ready yet" : "I’m ready"}
        </Button>
      )}
      <p class="muted small">
        <span role="status">
          {!mine && "You are watching. "}
          {obstacle ?? (isHost ? allSet : view.host_until ? "" : "Waiting for the host to start.")}
        </span>{" "}
        {!!view.host_until && <HostWait here={here} until={view.host_until} />}
      </p>
    </div>
  );
}
