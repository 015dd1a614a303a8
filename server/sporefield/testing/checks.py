"""The checks that take one recorded match. Each raises `Breach` if a promise is broken."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from random import Random
from typing import Any

from sporefield.engine.views import Views, plain
from sporefield.replay.playback import replay
from sporefield.room.machine import Change
from sporefield.testing.driving import Breach, ContractError, apply, fork, is_refused
from sporefield.testing.junk import junk_action
from sporefield.testing.local import Events, LocalMatch, events_of
from sporefield.testing.playthrough import Playthrough
from sporefield.testing.script import acting

PROBED_STEPS = 300
"""About how many steps of a match get junk actions."""


def snapshot_plays_on(played: Playthrough) -> None:
    """A snapshot restored at any step plays on identically."""

    def restore(match: LocalMatch) -> None:
        before = match.machine
        match.restore()
        after = match.machine
        _expect_views(
            before.views, after.views, "a restored snapshot looks different. Keep it all in `state`"
        )
        _expect(before.waiting, after.waiting, "a restored snapshot waits for other seats")

    _play_again(played, restore, "a restored snapshot plays on differently. Keep it all in `state`")


def log_replays(played: Playthrough) -> None:
    """The log replays exactly."""
    played.resign_all()
    opening, *later = played.match.changes
    taped = [opening, *(change for change in later if change.taped)]
    played.begin()
    again = replay(*played.match.recorded())
    complaint = "the log replays differently. Take time from `self.now` and chance from `self.random`"
    with played.blame(len(played.steps)):
        for change in taped:
            _expect(_game_part(change), _game_part(next(again)[1]), complaint)
        _expect([], list(again), "the log goes on after the match")


def refusal_changes_nothing(played: Playthrough) -> None:
    """A bad action is refused, never a crash, and the match goes on as if it had not been sent."""
    random = Random(played.script.seed)

    def probe(match: LocalMatch) -> None:
        if not played.game.actions or random.random() * len(played.steps) > PROBED_STEPS:
            return
        seats = range(len(match.machine.state.seats))
        attempts = [acting(random.choice(seats), junk_action(played.game, random)) for _ in range(4)]
        for attempt in attempts:
            before = match.machine.views
            if is_refused(fork(match), attempt):
                _expect(True, is_refused(match, attempt), f"refused only the first time: {attempt}")
                _expect_views(before, match.machine.views, f"a refusal changed the view: {attempt}")

    _play_again(played, probe, "the match goes differently after a refusal. Change nothing outside `state`")


def patches_keep_views(played: Playthrough) -> None:
    """For every viewer, a view plus the following patches is the view that a newcomer would get."""
    match = played.begin()
    viewers = [None, *(f"p{seat}" for seat in range(len(match.machine.state.seats)))]
    held = {viewer: plain(match.machine.views.of(viewer)) for viewer in viewers}
    for number, step in enumerate(played.steps, 1):
        with played.blame(number):
            match.changes.clear()
            apply(match, step.input)
            fresh = fork(match).machine.views
            for viewer, view in held.items():
                for change in match.changes:
                    for path, value in plain(change.patch + change.private.get(viewer or "", [])):
                        _set(view, path, value)
                complaint = f"patches leave {viewer or 'a watcher'} with a wrong view. Views must be pure"
                _expect(plain(fresh.of(viewer)), view, complaint)


def forfeit_is_legal(played: Playthrough) -> None:
    """The game's `forfeit`, if it has one, is legal whenever a seat is asked to move."""

    def try_it(match: LocalMatch) -> None:
        for seat in match.waiting:
            view = match.view(seat)
            if played.game.forfeit and view["actions"] and (action := played.game.forfeit(view)):
                attempt = acting(seat, plain(action))
                if is_refused(fork(match), attempt):
                    raise ContractError(f"the forfeit is refused: {attempt}")

    _play_again(played, try_it, "the same steps give another match")


def result_is_sound(played: Playthrough) -> None:
    """The winners, places and scores of a finished match agree with each other."""
    outcome = played.match.outcome
    if outcome is None:
        return
    seats, winners, places = range(len(outcome.names)), outcome.winners, outcome.places
    if len(set(winners) & set(seats)) != len(winners):
        raise Breach(f"the winners must be seats, each named once, but are {winners}", played.script)
    if places and winners and {seat for seat in seats if places[seat] == min(places)} - set(winners):
        complaint = f"a seat that did not win has the best place: winners {winners}, places {places}"
        raise Breach(f"{complaint}. Place 1 is first", played.script)


def events_stay_private(played: Playthrough, kinds: Collection[str]) -> None:
    """No watcher gets an event that the author has declared a secret."""
    for steps, events in enumerate(
        [events_of(played.match.changes[0], None), *(s.events for s in played.steps)]
    ):
        for kind in (event["kind"] for event in events if event["kind"] in kinds):
            complaint = (
                f"a secret leaks: everyone gets the event “{kind}”. Emit it with `to=` those who may know"
            )
            proof = f'assert {kind!r} not in [event["kind"] for event in match.events()]'
            raise Breach(complaint, played.script.up_to(steps), proof)


def _play_again(played: Playthrough, before_step: Callable[[LocalMatch], None], complaint: str) -> None:
    match = played.begin()
    expect = partial(_expect, complaint=complaint)
    with played.blame(0):
        _expect_views(played.opening, match.machine.views, complaint)
    for number, step in enumerate(played.steps, 1):
        with played.blame(number):
            before_step(match)
            expect({"events": step.events}, {"events": apply(match, step.input)})
            expect(step.position, match.machine.position)
            _expect_views(step.views, match.machine.views, complaint)


def _game_part(change: Change) -> Any:
    """A replay has no host and no watchers, so it leaves out what the room says of those."""
    return plain(
        {
            "position": change.position,
            "events": _of_the_game(events_of(change, None)),
            "patch": [entry for entry in plain(change.patch) if entry[0][0] == "match"],
            "private": change.private,
            "private events": {
                player: _of_the_game(heard) for player, heard in plain(change.private_events).items()
            },
        }
    )


def _of_the_game(events: Events) -> Events:
    return [event for event in events if event["kind"] not in ("host_changed", "left")]


def _set(view: Any, path: list[Any], value: object) -> None:
    for key in path[:-1]:
        view = view[key]
    view[path[-1]] = value


def _expect_views(expected: Views, found: Views, complaint: str) -> None:
    if expected != found:
        for viewer in (None, *expected.private, *found.private):
            _expect(plain(expected.of(viewer)), plain(found.of(viewer)), complaint)


def _expect(expected: object, found: object, complaint: str) -> None:
    if expected != found:
        raise ContractError(f"{complaint}.\n{next(_differences(expected, found, ''))}")


def _differences(expected: Any, found: Any, path: str) -> Iterator[str]:
    keys: Any = ()
    if isinstance(expected, dict) and isinstance(found, dict) and expected.keys() == found.keys():
        keys = expected
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        keys = range(len(expected))
    for key in keys:
        if expected[key] != found[key]:
            yield from _differences(expected[key], found[key], f"{path}/{key}")
    yield f"{path or 'It'} should be {expected!r:.300}, but is {found!r:.300}"
