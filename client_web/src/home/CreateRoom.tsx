import { useState } from "preact/hooks";
import { useGame, useGames } from "../net/catalog";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { openRoom } from "./start";

export function CreateRoom({ initialGame, onClose }: { initialGame: string; onClose(): void }) {
  const games = useGames().toSorted((a, b) => +(b.game === initialGame) - +(a.game === initialGame));
  const [game, setGame] = useState(initialGame);
  const [isPrivate, setPrivate] = useState(false);
  const [problem, setProblem] = useState("");
  const audiences: [boolean, string][] = [
    [false, "Public"],
    [true, "Private"],
  ];
  return (
    <Dialog title="Create a room" onClose={onClose}>
      {games.length > 1 && (
        <Choice label="Game" options={games.map((info) => [info.game, info.title])} value={game} onChange={setGame} />
      )}
      <p class="muted small">{useGame(game)?.description}</p>
      <Choice label="Who can join" options={audiences} value={isPrivate} onChange={setPrivate} />
      <p class="muted small">
        {isPrivate ? "Only people with your link or code." : "Listed on the first screen, for anyone to join or watch."}
      </p>
      <p class="problem" role="alert">
        {problem}
      </p>
      <Button kind="primary" onClick={() => openRoom(game, isPrivate).catch((error) => setProblem(error.message))}>
        Create
      </Button>
    </Dialog>
  );
}
