"""What an author reads when a promise is broken."""

import re
from pathlib import Path
from traceback import extract_tb, format_list

from sporefield.engine import Game
from sporefield.testing.driving import Breach, ContractError, Crash, apply, begin
from sporefield.testing.script import Script

_OURS = [Path(__file__).parents[1] / part for part in ("engine", "replay", "room", "testing")]
_ELSEWHERE = (
    "the same steps give a different match each time. "
    "Take chance from `self.random` and time from `self.now`, and keep nothing in globals"
)


def is_repeatable(game: Game, script: Script) -> bool:
    """If not, any check may fail, with advice that misses the cause."""

    def course() -> list[object]:
        seen: list[object] = []
        try:
            match = begin(game, script)
            seen.append(match.machine.views)
            for given in script.inputs:
                seen += [apply(match, given), match.machine.views]
        except Exception as error:
            seen.append(type(error))
        return seen

    return course() == course() == course()


def as_unrepeatable(breach: Breach) -> Breach:
    symptom = re.sub(r"\. [A-Z].*", ".", breach.complaint, count=1)
    return Breach(f"{_ELSEWHERE}.\nAs a result, {symptom}", breach.script)


def fault_of(breach: Breach) -> str:
    """Its first line, which is the same whichever check met the fault."""
    error = _raised(breach)
    return f"{type(error).__name__}: {error}" if error else breach.complaint.splitlines()[0]


def _raised(breach: Breach) -> BaseException | None:
    return None if isinstance(breach.__cause__, ContractError) else breach.__cause__


def _games_frames(breach: Breach) -> str:
    frames = extract_tb(error.__traceback__) if (error := _raised(breach)) else []
    own = [one for one in frames if not any(map(Path(one.filename).is_relative_to, _OURS))]
    return "".join(format_list([one for one in own if not one.filename.endswith("contextlib.py")][-4:]))


def report(game: Game, breach: Breach, name: str) -> str:
    script = breach.script
    when = f"step {len(script.inputs)} ({script.inputs[-1]})" if script.inputs else "the start"
    lines = [*script.code(name), breach.proof]
    if isinstance(breach, Crash):
        lines[-2:-1] = ["with suppress(Refused):", f"    {lines[-2]}"]
        lines[:0] = ["from contextlib import suppress", "from sporefield.engine import Refused"]
    imported = "LocalMatch, check_match" if "check_match" in breach.proof else "LocalMatch"
    return (
        f"{breach.complaint.removesuffix('.')}.\n{_games_frames(breach)}"
        f"At {when} of {game.id} with {dict(script.settings)}, seed {script.seed}. To see it again:\n\n"
        + "".join(f"    {line}\n" for line in [f"from sporefield.testing import {imported}", *lines])
    )
