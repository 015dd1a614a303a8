import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Moment } from "../games/contract";
import { useGamePage } from "../games/useGamePage";
import { useGame } from "../net/catalog";
import { type Ending, enterRoom, exitRoom, type Room, seatIn } from "../net/room";
import { leaveQueueForMatch, pairingStarted, requeueAfter } from "../player/queue";
import { identity } from "../state/identity";
import { useValue } from "../state/observable";
import { markEntered, navigate, showAddress, wasEntered } from "../tab/router";
import { lazy } from "../ui/lazy";
import { DeadEnd, Message } from "../ui/Message";
import { attempt } from "../ui/notices";
import { Pending, Spores } from "../ui/Pending";
import { isPerson, labelled } from "../ui/people";
import type { Here } from "./common/context";
import { Halted } from "./Halted";
import { Match } from "./match/Match";
import { NameGate } from "./NameGate";
import { useRoomNews } from "./useRoomNews";
import { useSeatNews } from "./useSeatNews";

const Lobby = lazy(async () => (await import("./lobby/Lobby")).Lobby);

export function RoomScreen({ code, watch }: { code: string; watch: boolean }) {
  const { named, rooms } = useValue(identity);
  const [known] = useState(rooms.includes(code));
  return named || known ? <Entered code={code} watch={watch} /> : <NameGate code={code} watch={watch} />;
}

function Entered({ code, watch }: { code: string; watch: boolean }) {
  // Only the first arrival asks for a seat: a reload must not take back one that was given up.
  const [wantsSeat] = useState(!watch && !wasEntered());
  const [room] = useState(() => enterRoom(code, !wantsSeat));
  useLayoutEffect(() => () => exitRoom(room), [room]);
  const moment = useValue(room.moment);
  const ending = useValue(room.ending);
  useSeatNews(moment, wantsSeat);
  if (ending) return <Ended code={code} ending={ending} last={moment} />;
  return moment ? <Inside room={room} moment={moment} /> : <Pending />;
}

const isPairing = (moment: Moment | null) => moment?.view.rated === true && moment.phase[0] === "lobby";

function Inside({ room, moment }: { room: Room; moment: Moment }) {
  const view = useMemo(() => labelled(moment.view), [moment.view]);
  const info = useGame(view.game);
  const { page, error } = useGamePage(view.game, moment.phase[0] === "lobby" ? null : view.version);
  const seat = seatIn(moment);
  const mine = view.seats[seat ?? -1] ?? null;
  const [stage] = moment.phase;
  const playsWithPeople =
    stage === "match" &&
    mine?.resigned === false &&
    view.seats.some((other) => other !== mine && isPerson(other) && !other.bot);
  const autoplayOver = stage !== "match" && mine?.autoplay && !view.halted;
  useRoomNews(room, moment, info);
  useLayoutEffect(markEntered, [room]);
  // A watcher's address, opened in another tab, must not take a seat.
  useLayoutEffect(() => showAddress(`/r/${room.code}${seat === null ? "?watch" : ""}`), [room, seat]);
  useLayoutEffect(() => void (stage === "lobby" || pairingStarted()), [stage]);
  useLayoutEffect(() => void (playsWithPeople && leaveQueueForMatch()), [playsWithPeople]);
  // The server would let the AI play the next match too.
  useLayoutEffect(() => void (autoplayOver && attempt(room.act({ type: "autoplay", level: null }))), [autoplayOver]);
  // On a phone, the button that led here may have been far down the page.
  useLayoutEffect(() => void scrollTo(0, 0), [stage, mine?.autoplay, mine?.resigned]);
  if (view.halted) return <Halted room={room} cause={view.halted} />;
  if (isPairing(moment)) {
    return (
      <Message title={view.seats.length > 2 ? "Players found" : "Rival found"}>
        <p role="status">
          <Spores /> Waiting for them to arrive…
        </p>
      </Message>
    );
  }
  if (!info || !page) return <Pending error={error} />;
  const index = view.outcome ? view.outcome.players.indexOf(identity.value.player) : (seat ?? -1);
  const played = index < 0 ? null : index;
  const isHost = view.host === identity.value.player;
  const here: Here = { room, moment, view, info, page, seat, mine, played, isHost, running: stage === "match" };
  return stage === "lobby" ? <Lobby here={here} /> : <Match here={here} />;
}

function Ended({ code, ending, last }: { code: string; ending: Ending; last: Moment | null }) {
  const { reason, message } = ending;
  useLayoutEffect(() => {
    if (reason === "left") navigate("/", true);
    if (reason === "closed" || reason === "not_found")
      requeueAfter(code, isPairing(last) ? last?.view.game : undefined);
  }, [code, reason, last]);
  if (reason === "left") return null;
  if (reason === "kicked") return <DeadEnd title="You were removed" text="The host took you out of this room." />;
  if (reason === "closed")
    return <DeadEnd title="This room has closed" text="Finished matches stay in your history." />;
  return <DeadEnd title={reason === "not_found" ? "No such room" : "You cannot join this room"} text={message} />;
}
