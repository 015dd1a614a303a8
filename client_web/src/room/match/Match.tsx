import { useMemo, useState } from "preact/hooks";
import type { GameLink } from "../../games/contract";
import { GameBoard } from "../../games/generic/GameBoard";
import { useNames } from "../../games/useNames";
import { connection } from "../../net/connection";
import { refusedAs } from "../../net/protocol";
import type { Room } from "../../net/room";
import { SettingsList } from "../../schema/SettingsList";
import { useValue } from "../../state/observable";
import { lazy } from "../../ui/lazy";
import { announce, complain } from "../../ui/notices";
import { Chat } from "../common/Chat";
import type { Here } from "../common/context";
import { HostWait } from "../common/HostWait";
import { FoldedInvite } from "../common/Invite";
import { Watchers } from "../common/Watchers";
import { Absences } from "./Absences";
import { MatchMenu } from "./MatchMenu";
import { Players } from "./Players";
import { Result } from "./Result";

const Seats = lazy(async () => (await import("../common/Seats")).Seats);

function linkTo(room: Room): GameLink {
  return {
    now: connection.clock.now,
    lag: connection.clock.lag,
    act: (action, phaseId, options) =>
      room.act(action, phaseId).then(
        () => true,
        (error) => {
          if (!(options?.quiet && refusedAs(error, "stale_phase"))) complain(error);
          return false;
        },
      ),
    confirmDeadline: (deadline) => room.confirmDeadline(deadline),
    query: async <Answer,>(name: string, args?: object) =>
      (await connection.request("query", { room: room.code, name, args })).answer as Answer,
    subscribe: room.moments.subscribe,
    pastEvents: () => room.pastEvents(),
    announce,
  };
}

export function Match({ here }: { here: Here }) {
  const { room, moment, view, info, page, played, running } = here;
  const link = useMemo(() => linkTo(room), [room]);
  const online = useValue(connection.status) === "online";
  const names = useNames(moment.view);
  const [busy, setBusy] = useState(false);
  const outcome = running || busy ? null : view.outcome;
  return (
    <div class="table">
      <h1 class="sr-only">
        {info.title}, room {room.code}
      </h1>
      <div class="arena">
        <Players here={here} />
        <div class="stage">
          {(view.match !== null || !view.halted) && (
            <GameBoard
              page={page}
              moment={moment}
              seat={played}
              names={names}
              link={link}
              replay={false}
              online={online}
              setBusy={setBusy}
            />
          )}
        </div>
        <div class="verdict">
          {outcome && <Result key={outcome.replay} here={here} outcome={outcome} />}
          {running && <Absences here={here} />}
        </div>
      </div>
      <div class="side stack">
        {/* The key keeps the focus on Resign from passing to Leave room, which takes its place. */}
        <MatchMenu key={running && !here.mine?.resigned && !here.mine?.eliminated} here={here} />
        {!!view.host_until && (
          <p class="muted small">
            <HostWait here={here} until={view.host_until} />
          </p>
        )}
        <div class="panel folds">
          {!running && (
            <details
              open={view.seats.some((seat, index) => seat?.player !== view.outcome?.players[index]) || undefined}
            >
              <summary>Seats</summary>
              <Seats here={here} />
            </details>
          )}
          {running && view.watchers > 0 && (
            <details>
              <summary>{view.watchers} watching</summary>
              <div class="audience small">
                <Watchers here={here} />
              </div>
            </details>
          )}
          <details>
            <summary>Rules</summary>
            {page.Rules ? <page.Rules /> : <p>{info.description}</p>}
            <SettingsList schema={info.settings} settings={view.settings} />
          </details>
          <FoldedInvite title={running ? "Invite someone to watch" : "Invite"} code={room.code} />
        </div>
        <Chat room={room} />
      </div>
    </div>
  );
}
