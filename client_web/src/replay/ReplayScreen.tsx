import { useState } from "preact/hooks";
import { useGamePage } from "../games/useGamePage";
import { useRequest } from "../net/useRequest";
import { useTitle } from "../tab/attention";
import { DeadEnd, Message } from "../ui/Message";
import { Pending } from "../ui/Pending";
import { explain } from "../ui/words";
import { fetchReplay, openReplay, type Replay } from "./frames";
import { ReplayViewer } from "./ReplayViewer";

export function ReplayScreen({ id, analyse }: { id?: string; analyse: boolean }) {
  return id ? <Kept id={id} analyse={analyse} /> : <FromFile />;
}

function Kept({ id, analyse }: { id: string; analyse: boolean }) {
  const { value, error } = useRequest(() => fetchReplay(id), [id]);
  if (error) return <DeadEnd title="No replay to show" text={explain(error)} />;
  return value ? <Showing replay={value} analyse={analyse} /> : <Pending />;
}

function Showing({ replay, analyse }: { replay: Replay; analyse: boolean }) {
  const { page, error } = useGamePage(replay.summary.game, replay.moments.at(-1)?.view.version);
  useTitle("Replay");
  return page ? <ReplayViewer key={page} replay={replay} page={page} analyse={analyse} /> : <Pending error={error} />;
}

function FromFile() {
  const [state, setState] = useState<{ replay?: Replay; problem?: string; opening?: boolean }>({});
  if (state.replay) return <Showing replay={state.replay} analyse={false} />;
  const choose = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    const file = input.files?.[0];
    if (!file) return;
    setState({ opening: true });
    openReplay(file)
      .then(
        (replay) => setState({ replay }),
        (error) => setState({ problem: explain(error) }),
      )
      .finally(() => {
        // So that the same file, once mended, can be chosen again.
        input.value = "";
      });
  };
  return (
    <Message title="Open a replay">
      <label class="drop">
        <input type="file" accept=".json,application/json" onChange={choose} />
        <strong>{state.opening ? "Opening…" : "Choose a replay file"}</strong>
        <span class="muted small">or drop it here. Any replay’s Download button saves one.</span>
      </label>
      <p class="problem" role="alert">
        {state.problem}
      </p>
    </Message>
  );
}
