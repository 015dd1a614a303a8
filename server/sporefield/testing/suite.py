"""Runs the contract on a game: as one call, or as a family of pytest cases."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import cycle, islice
from typing import Any

from sporefield.engine import Budget, Game
from sporefield.room.catalog import complete_settings
from sporefield.testing import checks, packaging, playthrough, progress
from sporefield.testing.driving import Breach, ContractError, run
from sporefield.testing.local import LocalMatch
from sporefield.testing.players import Players
from sporefield.testing.playthrough import Playthrough
from sporefield.testing.reporting import as_unrepeatable, fault_of, is_repeatable, report
from sporefield.testing.script import Script
from sporefield.testing.secrets.verdict import find_leak
from sporefield.testing.shrinking import shrink
from sporefield.testing.variations import NoStart, allows, seat_counts, set_up

_ON_RECORDINGS = {
    check.__name__: check
    for check in (
        checks.snapshot_plays_on,
        checks.log_replays,
        checks.refusal_changes_nothing,
        checks.patches_keep_views,
        checks.forfeit_is_legal,
        checks.result_is_sound,
    )
}
CHECKS = (
    "ai_finishes",
    *_ON_RECORDINGS,
    "match_goes_on",
    "secrets_stay_secret",
    "older_versions_play",
    "page_is_there",
)
EXPLORED_STEPS = 1000
"""For each seed, shared among the seat counts."""
FEWEST_EXPLORED_STEPS = 200
"""For each seed and seat count."""


class Trial:
    """One game under one set of settings. Its matches are recorded once, for all the checks."""

    def __init__(
        self,
        game: Game,
        settings: Mapping[str, Any],
        seeds: int,
        steps: int,
        revealed: Collection[str] = (),
        private_events: Collection[str] = (),
        earlier: Sequence["Trial"] = (),
        name: str = "game",
    ) -> None:
        """`earlier` are the contract's trials before this one. `name` is the game's in printed code."""
        if seeds < 1:
            raise ValueError("the contract needs at least one seed")
        self._game, self._settings, self._seeds, self._steps = game, settings, seeds, steps
        self._revealed, self._private_events = (
            [names] if isinstance(names, str) else names for names in (revealed, private_events)
        )
        self._others, self._name = [trial._settings for trial in earlier], name
        self._reported: set[str] = earlier[0]._reported if earlier else set()

    def run(self, check: str) -> None:
        __tracebackhide__ = True
        # Raised afresh, so that pytest prints the report and none of the suite's own source.
        if complaint := self._complaint(check):
            raise ContractError(complaint)

    def _complaint(self, check: str) -> str | None:
        game = self._game
        if not game.levels:
            return f"{game.id} needs an AI level, because AI seats play the contract's matches."
        try:
            if check in _ON_RECORDINGS:
                for played in self._recordings:
                    with self._shrinking(partial(self._check_script, check), played.script):
                        _ON_RECORDINGS[check](played)
            else:
                getattr(self, f"_{check}")()
        except Breach as breach:
            if (fault := fault_of(breach)) in self._reported:
                return f"as in an earlier check: {fault}"
            self._reported.add(fault)
            return report(game, breach, self._name)
        except NoStart as refusal:
            return f"{game.id} never starts with {dict(self._settings)}: {refusal}"
        except ContractError as error:
            return str(error)
        return None

    def _ai_finishes(self) -> None:
        for level in self._game.levels:
            for seed in range(self._seeds):
                self._calm([level], seed)

    def _match_goes_on(self) -> None:
        """At the seat counts that no earlier trial has covered."""
        game = self._game
        covered = [complete_settings(game, other) | {"seats": None} for other in self._others]
        if complete_settings(game, self._settings) | {"seats": None} in covered:
            return
        counts = seat_counts(game, self._settings)
        steps = self._seeds * max(EXPLORED_STEPS // len(counts), FEWEST_EXPLORED_STEPS)
        for seats in counts:
            with suppress(NoStart), self._shrinking(self._check_progress):
                scripts = [
                    set_up(game, {**self._settings, "seats": seats}, seed) for seed in range(self._seeds)
                ]
                progress.explore(game, scripts, self._quick_players(), steps)

    def _secrets_stay_secret(self) -> None:
        if self._private_events:
            self._check_private_events()
        with self._shrinking(partial(Playthrough, self._game)):
            scripts = partial(set_up, self._game, self._settings)
            leak = find_leak(self._game, scripts, self._quick_players(), self._revealed)
        if leak:
            raise leak

    def _check_private_events(self) -> None:
        kinds, emitted = self._private_events, set[str]()
        for played in self._recordings:
            with self._shrinking(
                lambda script: checks.events_stay_private(Playthrough(self._game, script), kinds)
            ):
                checks.events_stay_private(played, kinds)
            seats = range(len(played.match.machine.state.seats))
            emitted.update(event["kind"] for seat in seats for event in played.match.events(seat))
        if unseen := sorted(set(kinds) - emitted):
            raise ContractError(
                f"no match had the private event “{unseen[0]}”, so it was not checked. "
                f"Raise `seeds`, or name one of these kinds: {', '.join(sorted(emitted))}."
            )

    def _older_versions_play(self) -> None:
        for index, old in enumerate(self._game.older):
            settings = self._settings if allows(old, self._settings) else {}
            # A version that is kept only for its matches may have lost its AI.
            playable = old if old.levels else replace(old, levels=self._game.levels)
            trial = Trial(playable, settings, 1, self._steps, name=f"{self._name}.older[{index}]")
            for check in ("snapshot_plays_on", "log_replays"):
                trial.run(check)
            packaging.outlives_upgrade(self._game, trial._recordings[0])

    def _page_is_there(self) -> None:
        for version in (self._game, *self._game.older):
            packaging.page_is_there(version)

    @cached_property
    def _recordings(self) -> list[Playthrough]:
        levels = list(self._game.levels)
        orders = [levels[seed % len(levels) :] + levels for seed in range(self._seeds)]
        return [play(order, seed) for play in (self._calm, self._rough) for seed, order in enumerate(orders)]

    def _calm(self, levels: list[str], seed: int) -> Playthrough:
        seated = list(islice(cycle(levels), complete_settings(self._game, self._settings)["seats"]))
        with self._shrinking(self._check_progress):
            script = replace(set_up(self._game, self._settings, seed), levels=seated)
            try:
                return playthrough.calm(self._game, script, self._players(levels, seed))
            except playthrough.Stuck as stuck:
                # Once a seat is out, the report of a dead end has the better advice, and shorter steps.
                match = run(self._game, stuck.script)
                if not match.waiting and len(match.playing) < len(seated):
                    progress.way_on(match, self._quick_players())
                raise

    def _rough(self, levels: list[str], seed: int) -> Playthrough:
        with self._shrinking(partial(Playthrough, self._game)):
            script = set_up(self._game, self._settings, seed)
            return playthrough.rough(self._game, script, self._players(levels, seed))

    def _players(self, levels: list[str], seed: int) -> Players:
        return Players(self._game, levels, Budget(self._steps), seed)

    def _quick_players(self) -> Players:
        """Many matches are played for the rules' sake, so the weakest level will do."""
        return self._players(list(self._game.levels)[:1], 0)

    def _check_script(self, check: str, script: Script) -> None:
        _ON_RECORDINGS[check](Playthrough(self._game, script))

    def _check_progress(self, script: Script) -> None:
        progress.goes_on(self._game, script, self._quick_players())

    @contextmanager
    def _shrinking(self, check: Callable[[Script], object], whole: Script | None = None) -> Iterator[None]:
        try:
            yield
        except progress.Endless as breach:
            game, most = self._game, progress.SHORT_MATCH * 3
            raise shrink(
                game,
                breach,
                lambda script: progress.finishes(run(game, script), self._quick_players(), most),
                most,
            ) from None
        except Breach as breach:
            if not is_repeatable(self._game, whole or breach.script):
                raise as_unrepeatable(breach) from None
            shortest = breach if fault_of(breach) in self._reported else shrink(self._game, breach, check)
            raise shortest from shortest.__cause__


def _trials(
    game: Game,
    settings: Sequence[Mapping[str, Any]],
    seeds: int,
    steps: int,
    revealed: Collection[str],
    private_events: Collection[str],
) -> list[Trial]:
    trials: list[Trial] = []
    for chosen in settings or [{}]:
        trials.append(Trial(game, chosen, seeds, steps, revealed, private_events, earlier=trials))
    return trials


def check_game(
    game: Game,
    *settings: Mapping[str, Any],
    seeds: int = 2,
    steps: int = 16,
    revealed: Collection[str] = (),
    private_events: Collection[str] = (),
) -> None:
    """Run every check, for each of `settings` or else for the defaults. Raises `ContractError`.

    Each check plays `seeds` different matches of each kind. `steps` is an AI's budget for a move.
    `revealed` names the fields and events that look like leaks, but that the rules mean everyone to know.
    `private_events` names the kinds of event that must never be emitted without `to=`.
    """
    __tracebackhide__ = True
    for trial in _trials(game, settings, seeds, steps, revealed, private_events):
        for check in CHECKS:
            trial.run(check)


def check_match(match: LocalMatch) -> None:
    """Hold one match to the contract, and check that it can be played to its end. Raises `ContractError`."""
    __tracebackhide__ = True
    game, script = match.game, match.script
    try:
        for check in _ON_RECORDINGS.values():
            check(Playthrough(game, script))
        if game.levels:
            players = Players(game, list(game.levels)[:1], Budget(16), 0)
            progress.finishes(run(game, script), players)
    except Breach as breach:
        raise ContractError(report(game, breach, "game")) from None


def contract(
    game: Game,
    *settings: Mapping[str, Any],
    seeds: int = 2,
    steps: int = 16,
    revealed: Collection[str] = (),
    private_events: Collection[str] = (),
) -> Callable[..., None]:
    """`check_game` as a pytest test, with a case for each check and settings. Name it `test_something`."""
    # Only a game's tests need pytest, so the server does not depend on it.
    import pytest

    trials = [
        pytest.param(trial, id=",".join(f"{name}={value}" for name, value in chosen.items()) or "defaults")
        for trial, chosen in zip(
            _trials(game, settings, seeds, steps, revealed, private_events), settings or [{}], strict=True
        )
    ]

    @pytest.mark.parametrize("check", CHECKS)
    @pytest.mark.parametrize("trial", trials)
    def test(trial: Trial, check: str) -> None:
        __tracebackhide__ = True
        trial.run(check)

    return test
