"""Shortens the steps that break a promise."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from sporefield.engine import Game
from sporefield.testing.driving import Breach, run
from sporefield.testing.script import Script, resigning

MOST_STEPS = 40_000
"""In all the scripts that are tried, so that a failure is reported within seconds."""


def shrink(game: Game, breach: Breach, check: Callable[[Script], object], cost: int = 20) -> Breach:
    """The same fault, with the shortest script for which `check` was seen to raise it.

    `cost` is about how many steps a check takes beyond the script's own.
    """
    steps_left, tried = MOST_STEPS, set[str]()
    improved = True
    while improved:
        improved = False
        for script in _simpler(breach.script):
            if (text := repr(script)) in tried:
                continue
            tried.add(text)
            steps_left -= len(script.inputs) + cost
            if steps_left < 0:
                return breach
            found = _breach_of(game, script, check)
            if found and _kind(found) == _kind(breach) and _size(found.script) < _size(breach.script):
                breach, improved = found, True
                break
    return breach


def _breach_of(game: Game, script: Script, check: Callable[[Script], object]) -> Breach | None:
    try:
        # Leaving out one step makes others illegal, and running the script drops those.
        check(run(game, script).script)
    except Breach as breach:
        return breach
    return None


def _simpler(script: Script) -> Iterator[Script]:
    inputs, length = script.inputs, len(script.inputs)
    if any(script.levels):
        yield replace(script, levels=())
    if any(script.options):
        yield replace(script, options=())
    # Often only the resignations or the last step matter, and other seats could have taken them sooner.
    seats = range(script.settings.get("seats") or max((given.seat or 0 for given in inputs), default=0) + 1)
    resigned = [given.seat for given in inputs if given.seat is not None and given == resigning(given.seat)]
    for shift in seats if resigned else ():
        yield script.up_to(0).then(*(resigning((seat + shift) % len(seats)) for seat in resigned))
    for last in inputs[-1:]:
        for kept in range(min(length - 1, 4)):
            for moved in [last] if last.seat is None else map(last.by, seats):
                yield script.up_to(kept).then(moved)
    size = length
    while size:
        for start in range(0, length, size):
            yield replace(script, inputs=inputs[:start] + inputs[start + size :])
        size = size - 1 if size <= 8 else size // 2
    for index, given in enumerate(inputs):
        if given.after:
            yield replace(script, inputs=[*inputs[:index], replace(given, after=0), *inputs[index + 1 :]])


def _size(script: Script) -> tuple[int, int]:
    return len(script.code()), any(script.levels) + any(script.options)


def _kind(breach: Breach) -> object:
    """What tells one fault from another: the complaint's first words, and the exception behind it."""
    return re.split(r"[:.{\[\d]", breach.complaint)[0], type(breach.__cause__)
