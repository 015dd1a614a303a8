"""The checks of what a game ships beside its rules: its page, and its older versions."""

from collections import deque

from sporefield.engine import Game
from sporefield.replay.playback import replay
from sporefield.room.catalog import register
from sporefield.testing.driving import ContractError, apply
from sporefield.testing.playthrough import Playthrough


def page_is_there(game: Game) -> None:
    if game.page is not None and not (game.page / "index.js").is_file():
        fault = "has no index.js" if game.page.is_dir() else "is not a folder"
        raise ContractError(f"the page of {game.id}, version {game.version}, {fault}: {game.page}")


def outlives_upgrade(game: Game, played: Playthrough) -> None:
    """A match of an older version is half over when `game` is deployed. It ends the same, and replays."""
    match, half = played.begin(), len(played.steps) // 2
    for step in played.steps[:half]:
        apply(match, step.input)
    register(game)
    try:
        match.restore()
        for step in played.steps[half:]:
            apply(match, step.input)
        if match.machine.views.match != played.steps[-1].views.match:
            raise ValueError("it ends differently")
        deque(replay(*match.recorded()), maxlen=0)
    except Exception as error:
        raise ContractError(
            f"a match of version {played.game.version} of {game.id} does not survive the upgrade to version "
            f"{game.version}: {error}"
        ) from error
