"""Looks for a match that can never go on.

It plays a match, and branches off wherever something could go wrong: a seat resigns, a clock runs out, or a
seat stops moving for good. Each branch is played on, and branches again.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from math import inf

from sporefield.engine import Game
from sporefield.testing import playthrough
from sporefield.testing.driving import Breach, begin, fork, is_refused, run, script_of
from sporefield.testing.local import LocalMatch
from sporefield.testing.players import Players, timeout
from sporefield.testing.script import Input, Script, acting, resigning

SHORT_MATCH = 400
"""In moves. If a game's matches are longer, its branches are played for a few rounds, not to their end."""
JUNK_ATTEMPTS = 300
IDLE_TIMEOUTS = 4
"""How many clocks an idle seat lets run out. Games put a seat out after two or three."""


class Endless(Breach):
    """Moves are made or clocks run out, and yet the match never ends."""


@dataclass(frozen=True)
class _Branch:
    match: LocalMatch
    mishap: Input | None = None
    idle: int | None = None


def explore(game: Game, scripts: list[Script], players: Players, steps: int) -> None:
    """Play about that many steps, the most unusual branches first."""
    order, seen, kinds = count(), set[object](), Counter[object]()
    queue = [((2 * n, 0), next(order), _Branch(begin(game, script))) for n, script in enumerate(scripts)]
    horizon: float = SHORT_MATCH
    while queue and steps > 0:
        branch = heappop(queue)[-1]
        match = fork(branch.match)
        if branch.mishap and is_refused(match, branch.mishap):
            continue
        for _ in play_on(match, players, branch.idle, horizon):
            steps -= 1
            here = None
            for kind, seat, mishap, idle in _mishaps(match):
                situation = kind, seat, len(match.playing)
                if situation not in seen:
                    seen.add(situation)
                    kinds[kind] += 1
                    here = here or fork(match)
                    rank = kinds[kind], len(match.script.inputs)
                    heappush(queue, (rank, next(order), _Branch(here, mishap, idle)))
        if match.outcome and branch.mishap is None and branch.idle is None:
            # A phase may have other rules near the end, such as a last round.
            late = run(game, match.script.up_to(len(match.script.inputs) - 1))
            for seat in late.waiting[:1]:
                heappush(queue, ((1, 0), next(order), _Branch(late, resigning(seat))))
        if horizon == SHORT_MATCH:
            horizon = inf if match.outcome else 6 * len(match.machine.state.seats)


def _mishaps(match: LocalMatch) -> Iterator[tuple[object, int | None, Input | None, int | None]]:
    """For each: its kind, its seat, and either an input or a seat that falls idle."""
    awaited, playing = match.waiting, match.playing
    place = *match.phase, len(awaited) == 1, len(playing) < len(match.machine.state.seats)
    for index, seat in enumerate(playing):
        # Counting goes wrong next to the turn, and at the first and last seats.
        turn = "awaited" if seat in awaited else "next" if [playing[index - 1]] == awaited else ""
        end = "first" if index == 0 else "last" if seat == playing[-1] else ""
        yield ("resigns", place, turn, end), seat, resigning(seat), None
    if match.deadline is not None and awaited:
        yield ("timeout", place), None, timeout(match), None
        for seat in awaited:
            yield ("idle", place), seat, None, seat


def play_on(
    match: LocalMatch, players: Players, idle: int | None = None, moves: float = inf, most: int = 0
) -> Iterator[None]:
    """Play to the end, or until that many moves have led somewhere new. It yields before each step."""
    start, most = script_of(match), most or playthrough.MOST_STEPS
    timeouts, visits = 0, Counter[object]()
    for _ in range(most):
        if match.outcome is not None or moves <= 0:
            return
        yield
        visits[here := tuple(match.machine.views.match.values())] += 1
        circling = visits[here] > 3 * len(match.machine.state.seats)
        # An AI that goes round in circles is no proof that people would.
        given = _whim(match, players) if circling else None
        given = given or players.next_input(match, idle) or players.next_input(match)
        if given is None or is_refused(match, given):
            is_refused(match, given := way_on(match, players))
        if given.action is not None:
            moves -= not circling
        elif (timeouts := timeouts + 1) >= IDLE_TIMEOUTS * len(match.machine.state.seats):
            idle = None
    raise Endless(f"the match goes round for ever in {'/'.join(match.phase)}: it never ends", start)


def _whim(match: LocalMatch, players: Players) -> Input | None:
    if not match.waiting or players.random.random() < 0.8:
        return None
    junk = players.junk(match, players.random.choice(match.waiting), 3)
    return next((attempt for attempt in junk if not is_refused(fork(match), attempt)), timeout(match))


def way_on(match: LocalMatch, players: Players) -> Input:
    """Something that takes the match further, though the AI has not. Raises `Breach` if there is nothing."""
    if clock := timeout(match):
        return clock
    readies = [
        acting(seat, {"type": "ready"}) for seat in match.playing if not match.machine.room.seat(seat).ready
    ]
    for ready in (ready for ready in readies if ready.seat in match.waiting):
        move = players.next_input(match)
        if _revives(match, ready) or (move and _revives(match, ready, move)):
            return ready
    for seat in match.waiting:
        for attempt in players.attempts(match, seat, JUNK_ATTEMPTS):
            if not is_refused(fork(match), attempt):
                return attempt
    for attempt in _unasked(match, players):
        if _revives(match, attempt):
            return attempt
    # A game may wait for `ready` without saying so. But any news of a seat may set a stuck game off.
    blink = (
        [Input("set_online", (match.playing[0], online)) for online in (False, True)] if match.playing else []
    )
    if readies and _revives(match, *readies) and not _revives(match, *blink):
        return readies[0]
    # Only people can make some moves, such as writing a clue. The game then goes on without its AI seats.
    for seat in [] if _revives(match, *blink) else match.waiting:
        handover = acting(seat, {"type": "autoplay", "level": players.levels[0]})
        if players.move(match, seat, players.levels[0]) is None and _revives(match, handover):
            return handover
    raise Breach(_why_stuck(match), script_of(match))


def _unasked(match: LocalMatch, players: Players) -> Iterator[Input]:
    for seat in match.playing:
        if not match.machine.room.seat(seat).online:
            yield Input("set_online", (seat, True))
        if seat not in match.waiting:
            yield from players.attempts(match, seat, JUNK_ATTEMPTS // 10)


def _revives(match: LocalMatch, *inputs: Input) -> bool:
    after = fork(match)
    if any(after.outcome is None and is_refused(after, given) for given in inputs):
        return False
    return bool(after.outcome or after.deadline or (after.waiting and after.waiting != match.waiting))


def _why_stuck(match: LocalMatch) -> str:
    stuck = f"the match can never go on in {'/'.join(match.phase)}: no deadline is set, and"
    if match.waiting:
        return f"{stuck} every move that seats {match.waiting} tried was refused"
    asked = {seat for phase in match.machine.tree.phases for seat in phase.waiting_for()}
    who = f"`waiting_for` names only seats that are out, {sorted(asked)}" if asked else "nobody is waited for"
    return (
        f"{stuck} {who}.\nMove the game on in `on_seat_change`, and after your own `table.resign` or "
        "`table.eliminate`. A turn must skip the seats that are not in `table.playing()`"
    )


def finishes(match: LocalMatch, players: Players, most: int = 0) -> None:
    for _ in play_on(match, players, most=most):
        pass


def goes_on(game: Game, script: Script, players: Players) -> None:
    """A quick `finishes`, for the many scripts that shrinking tries."""
    match = run(game, script)
    for _ in play_on(match, players, moves=2 * len(match.machine.state.seats)):
        pass
