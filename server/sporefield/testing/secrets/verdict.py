"""Blames a place that tells a secret on every occasion, and on too many for luck."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from itertools import chain
from math import log2
from typing import Any

from sporefield.engine import Game, Phase
from sporefield.engine.phase import declared_phases
from sporefield.testing.driving import Breach, run
from sporefield.testing.local import LocalMatch
from sporefield.testing.players import Players
from sporefield.testing.script import Script
from sporefield.testing.secrets import rules
from sporefield.testing.secrets.clues import Clue, Suspect
from sporefield.testing.secrets.copies import open_names
from sporefield.testing.secrets.moments import Moment, play
from sporefield.testing.shrinking import shrink

MATCHES = 24
LONG_MATCHES = 2
"""These reach the later phases. The others end in their third round."""
BITS = 20
"""Luck must have had less than one chance in a million."""
SURE_CLUES = 12


def find_leak(
    game: Game, set_up: Callable[[int], Script], players: Players, revealed: Collection[str]
) -> Breach | None:
    matches = [play(game, set_up(seed), players, steps=150, rounds=12) for seed in range(LONG_MATCHES)]
    if not _has_secrets(game, chain(*matches)):
        return None
    matches += [
        play(game, set_up(seed), players, steps=50, rounds=2) for seed in range(LONG_MATCHES, MATCHES)
    ]
    occasions: dict[Hashable, list[Clue]] = defaultdict(list)
    no_secrets = [*revealed, *(name for _, name in open_names(matches))]
    for clue in chain(
        rules.dealt(matches),
        rules.kept_in_hand(matches),
        rules.chosen(matches, players),
        rules.learnt(matches),
        rules.roles(matches),
        rules.roles_awaited(matches),
        rules.holders_awaited(matches),
        rules.awaited(matches),
        rules.acted(matches),
    ):
        if not any(f"“{name}”" in clue.secret for name in no_secrets):
            occasions[clue.secret, clue.occasion].append(clue)
    for clues in occasions.values():
        if guilty := [suspect for suspect in _guilty(clues) if suspect[1][1] not in revealed]:
            soonest = min(clues, key=lambda clue: len(clue.moment.match.script.inputs))
            return _breach(game, soonest, min(guilty, key=lambda one: (not one[0], len(one[1]), repr(one))))
    return None


def _has_secrets(game: Game, moments: Iterable[Moment]) -> bool:
    if any(phase.private_view is not Phase.private_view for phase in declared_phases(game.match)):
        return True
    whispered = any(moment.secrets(seat) for moment in moments for seat in range(moment.seats))
    return game.has_secret_waiting or whispered


def _guilty(clues: list[Clue]) -> set[Suspect]:
    cases, values = Counter(clue.case for clue in clues), Counter((clue.case, clue.value) for clue in clues)
    bits = sum(log2(cases[clue.case] / values[clue.case, clue.value]) for clue in clues)
    if bits >= BITS:
        return set.intersection(*({*clue.suspects} for clue in clues))
    return set.intersection(*({*clue.sure} for clue in clues)) if len(clues) >= SURE_CLUES else set()


def _breach(game: Game, clue: Clue, suspect: Suspect) -> Breach:
    public, (source, name, *_) = suspect
    viewer, shown = None if public else clue.outsiders[0], clue.moment.match
    argument = "" if viewer is None else viewer

    def seen(match: LocalMatch) -> Any:
        view = match.view(viewer)
        return (
            match.events(viewer)
            if source == "event"
            else (view["match"] if source == "view" else view).get(name)
        )

    if source == "event":
        telling = clue.moment.sights[viewer][source][name][-1]
        where, mend = f"the event “{name}”", "Emit it with `to=` those who may know"
        proof = f"assert {telling!r} not in match.events({argument})"
    elif source == "view":
        where, mend = f"the field “{name}”", "Show it only in the `private_view` of those who may know"
        proof = f'assert match.view({argument})["match"].get({name!r}) != {seen(shown)!r}'
    else:
        where, mend = f"`waiting` in {'/'.join(shown.phase)}", "Give that phase `secret_waiting = True`"
        proof = f'assert match.view()["waiting"] != {seen(shown)!r}'
    complaint = (
        f"a secret leaks: {where} tells {'everyone' if public else 'every other seat'} {clue.secret}.\n"
        f"{mend}. If the rules mean everyone to know it, give the contract revealed=[{name!r}]"
    )

    def check(script: Script) -> None:
        match = run(game, script)
        tells = telling in seen(match) if source == "event" else seen(match) == seen(shown)
        if tells and match.phase == shown.phase and script.inputs[-1:] == shown.script.inputs[-1:]:
            raise Breach(complaint, script, proof)

    return shrink(game, Breach(complaint, shown.script, proof), check)
