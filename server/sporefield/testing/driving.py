"""Giving inputs to a local match, and trying them on a copy."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from sporefield.engine import Game, Refused
from sporefield.testing.local import Events, LocalMatch
from sporefield.testing.script import Input, Script


class ContractError(AssertionError):
    """Its message says which promise a game broke, and gives the steps that break it."""


class Breach(ContractError):
    """A broken promise, as a check finds it. The suite shortens its script before an author sees it."""

    def __init__(self, complaint: str, script: Script, proof: str = "check_match(match)") -> None:
        super().__init__(complaint)
        self.complaint, self.script, self.proof = complaint, script, proof
        """`proof` is a line of code that fails after the script, until the game is mended."""


class Crash(Breach):
    """The script's last step raises. The mended game may take it or refuse it."""


@contextmanager
def blaming(script: Script, steps: int | None = None) -> Iterator[None]:
    """Whatever goes wrong here becomes a `Breach` of the script's first `steps`, by default all of them."""
    try:
        yield
    except Breach:
        raise
    except Exception as error:
        what = str(error) if isinstance(error, ContractError) else f"{type(error).__name__}: {error}"
        raise Breach(what, script.up_to(len(script.inputs) if steps is None else steps)) from error


def begin(game: Game, script: Script) -> LocalMatch:
    with blaming(script, 0):
        return LocalMatch(
            game, script.settings, seed=script.seed, levels=script.levels, options=script.options
        )


def run(game: Game, script: Script) -> LocalMatch:
    """The match after the script. What is refused or comes after the end is left out of the match's own."""
    match = begin(game, script)
    for given in script.inputs:
        if match.outcome is None:
            is_refused(match, given)
    return match


def apply(match: LocalMatch, given: Input) -> Events:
    """A move is made by whoever plays its seat, a person or an AI."""
    events = match.wait(given.after) if given.after else []
    method = given.method
    if given.action is not None:
        is_move = given.action["type"] in match.game.actions
        by_ai = is_move and any(turn.seat == given.seat for turn in match.machine.ai_turns())
        method = "act_as_ai" if by_ai else "act"
    later: Events = getattr(match, method)(*given.arguments)
    return events + later


def is_refused(match: LocalMatch, given: Input) -> bool:
    try:
        apply(match, given)
    except Refused:
        return True
    except Exception as error:
        crash = f"when {given}, the game raises {error!r}. It may only raise Refused"
        raise Crash(crash, script_of(match)) from error
    return False


def script_of(match: LocalMatch) -> Script:
    """As it is now, whatever is done to the match later."""
    return match.script.then()


def fork(match: LocalMatch) -> LocalMatch:
    """The same match, as another node would load it."""
    other = copy(match)
    other.changes, other.script = [], script_of(match)
    with blaming(other.script):
        other.restore()
    return other
