"""Hides how many seats act in a phase with `secret_waiting`.

Everyone gets an update for every move, so counting updates would count the wolves. So each playing seat
accounts for one update: its own first move, or else a *decoy*, which is a commit that changes nothing. A
decoy comes when that seat might have moved. Any that are left when the phase ends come just before its end.
"""

from collections.abc import Container, Sequence
from random import Random

from sporefield.engine import Game
from sporefield.engine.tree import Tree
from sporefield.room.ids import derive
from sporefield.room.state import Cover, RoomState

PERSON_MS = 2000, 10_000
AI_MS = 50, 600
"""Added to an AI's usual pause. A real move waits as long, so that its time does not mark it out."""


def follow(state: RoomState, game: Game, tree: Tree, playing: Sequence[int]) -> int:
    """Call it after each step. Returns the number of decoys still owed by a phase that has just ended."""
    extras = state.extras
    former = extras.cover
    if extras.unattended or (former and former.phase_id == tree.phase_id):
        return 0
    extras.cover = _plan(state, game, tree, playing) if tree.waits_in_secret else None
    if former or extras.cover:  # Idleness is timed in another way in a secret phase, and afresh in each.
        extras.awaited_since = {}
    return len(former.owed) if former else 0


def _plan(state: RoomState, game: Game, tree: Tree, playing: Sequence[int]) -> Cover:
    now, phase_id, ai_pause = tree.now, tree.phase_id, tree.phases[-1].ai_pause
    # Not from the match's generator, which must give the same draws in a replay.
    random = Random(derive(state.secret, "cover", phase_id))
    moments = {}
    for index in playing:
        level = game.levels.get(state.seat(index).ai or "")
        if level is None:
            moments[index] = now + random.randint(*PERSON_MS)
        else:
            moments[index] = now + max(ai_pause, round(1000 * level.seconds)) + random.randint(*AI_MS)
    return Cover(phase_id, moments)


def decoy_times(state: RoomState, waiting: Container[int]) -> dict[int, int]:
    """By seat, for those that have no move to make."""
    cover = state.extras.cover
    return {} if cover is None else {index: at for index, at in cover.owed.items() if index not in waiting}


def count_update(state: RoomState, index: int) -> None:
    if state.extras.cover is not None:
        state.extras.cover.owed.pop(index, None)


def pause(state: RoomState, milliseconds: int) -> None:
    if (cover := state.extras.cover) is not None:
        cover.owed = {index: at + milliseconds for index, at in cover.owed.items()}
