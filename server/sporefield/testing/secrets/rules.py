"""When a secret should be safe, and which places could be telling it then."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress, islice, pairwise
from typing import Any

from sporefield.testing.players import Players
from sporefield.testing.secrets.moments import Moment
from sporefield.testing.secrets.places import (
    SEAT,
    Place,
    content,
    holds,
    is_surely_a_seat,
    named,
    singles_out,
    walk,
)

Name = tuple[str, str]
"""A private field or event: `view` or `event`, and its name."""
Suspect = tuple[bool, Place]
"""Whether watchers get it too, or only all the other seats; and where."""

OTHER_MOVES = 3
MOST_CHOICES = 48
"""For how many secret choices other moves are tried."""


@dataclass(frozen=True)
class Clue:
    """The places that could be telling a secret at one moment."""

    secret: str
    """In words, with the name of a private field or event in quotes."""
    occasion: Hashable
    """A place is blamed if it is a suspect on every occasion of one kind."""
    moment: Moment
    suspects: Collection[Suspect]
    outsiders: list[int]
    value: Hashable
    """The secret. A suspect that follows many different values does not do so by luck."""
    case: Hashable = None
    """Only values of one case count as different: each seat's own colour never varies."""
    sure: Collection[Suspect] = ()
    """Suspects that plainly name seats, and need no variety."""


def dealt(matches: list[list[Moment]]) -> Iterator[Clue]:
    """What chance gives to one seat is not shown in the same step."""
    for moment in _all(matches):
        for seat in moment.match.playing if moment.by_chance else ():
            for name, secret in _new_secrets(moment, seat).items():
                yield (clue := _copy_clue(moment, seat, name, secret, "dealt"))
                if moment.before is None:
                    yield replace(clue, occasion="dealt at the start")


def chosen(matches: list[list[Moment]], players: Players) -> Iterator[Clue]:
    """What a seat chooses in secret is not shown in the same step, unless that step moves the game on."""
    choices = [
        (moment, seat, name)
        for moment in _all(matches)
        if (seat := moment.actor) is not None and seat in moment.match.playing
        for name, secret in _new_secrets(moment, seat).items()
        if not moment.enters_phase or _is_the_move(moment, secret)
    ]
    sealed = {name for moment, _, name in choices if not moment.enters_phase}
    choices = [
        (moment, seat, name) for moment, seat, name in choices if not (moment.enters_phase and name in sealed)
    ]
    for case, (moment, seat, name) in enumerate(choices[:MOST_CHOICES]):
        worlds = {content(moment.secrets(seat)[name]): moment}
        for other in _other_moves(moment, seat, players):
            if name in _new_secrets(other, seat):
                worlds.setdefault(content(other.secrets(seat)[name]), other)
        for value, world in worlds.items():
            secret = world.secrets(seat)[name]
            clue = _copy_clue(world, seat, name, secret, "chosen")
            suspects = {*clue.suspects}
            if _is_the_move(world, secret):
                suspects |= _all_that_differs(list(worlds.values()))
            yield Clue(clue.secret, "chosen", world, suspects, clue.outsiders, value, case)


def roles(matches: list[list[Moment]]) -> Iterator[Clue]:
    """A *role* is a secret that a seat holds for the whole match.

    Nothing names its holders at the start or in a secret phase. Nor does any phase show it for a while.
    """
    for name in _role_names(matches):
        for moments in matches:
            start = moments[0]
            held = {seat: start.secrets(seat).get(name) for seat in range(start.seats)}
            for moment in _first_entries(moments):
                if moment is start or moment.secret_phase:
                    yield from _holder_clues(moment, name, held)
                if moment is not start and (later := _return_from(moment, moments)):
                    for seat in later.match.playing:
                        if content(held[seat]):
                            yield _shown_for_a_while(moment, later, seat, name, held[seat])


def roles_awaited(matches: list[list[Moment]]) -> Iterator[Clue]:
    """A phase that waits only for some roles keeps `waiting` a secret."""
    for name in _role_names(matches):
        for moments in matches:
            held = {seat: content(moments[0].secrets(seat).get(name)) for seat in range(moments[0].seats)}
            for first in _first_entries(moments):
                inside = [moment.match.phase == first.match.phase for moment in moments]
                # A phase that is never left may be about to wait for the others.
                if first.secret_phase or not first.match.waiting or (True, False) not in pairwise(inside):
                    continue
                asked = frozenset(seat for one in compress(moments, inside) for seat in one.match.waiting)
                spared = [seat for seat in first.match.playing if seat not in asked]
                by_role = {held[seat] for seat in asked}.isdisjoint(held[seat] for seat in spared)
                tells = spared and by_role and len(set(held.values())) < len(held)
                suspects = [(True, ("room", "waiting"))] if tells else []
                yield Clue(_in_words(name), ("waiting", *first.match.phase), first, suspects, spared, asked)


def awaited(matches: list[list[Moment]]) -> Iterator[Clue]:
    """As a secret phase begins, nothing new names the seats that it waits for."""
    for moments in matches:
        for moment in _first_entries(moments):
            group, playing = frozenset(moment.match.waiting), moment.match.playing
            if moment.secret_phase and group and group != set(playing) and not _picked_openly(moment, group):
                secret = f"who is waited for in {'/'.join(moment.match.phase)}"
                yield _group_clue(secret, "awaited", moment, group, 2)


def acted(matches: list[list[Moment]]) -> Iterator[Clue]:
    """A move in a secret phase does not name its seat.

    The move that ends the phase may, as when a seat claims a discard. But not if only some roles move there.
    """
    role_names = _role_names(matches)
    for moments in matches:
        moved: set[tuple[int, int]] = set()
        for moment in moments:
            before, seat = moment.before, moment.actor
            if before is None or seat is None or before.secret_phase is None:
                continue
            if (before.secret_phase, seat) in moved or seat not in moment.match.playing:
                continue
            moved.add((before.secret_phase, seat))
            ends = moment.secret_phase != before.secret_phase
            clue = _actor_clue(moment, before, seat, ends)
            may_tell = ends and not _has_a_waking_role(seat, before, moments[0], role_names)
            yield replace(clue, suspects=(), sure=()) if may_tell else clue


def _all(matches: list[list[Moment]]) -> Iterator[Moment]:
    return (moment for moments in matches for moment in moments)


def _in_words(name: Name) -> str:
    return f"a seat's private {'field' if name[0] == 'view' else 'event'} “{name[1]}”"


def _new_secrets(moment: Moment, seat: int) -> dict[Name, Any]:
    former = moment.before.sights[seat]["view"] if moment.before else {}
    return {
        name: secret
        for name, secret in moment.secrets(seat).items()
        if content(secret) and not (name[0] == "view" and content(former.get(name[1])))
    }


def _is_the_move(moment: Moment, secret: Any) -> bool:
    return moment.given is not None and content(moment.given.action) == content(secret)


def _other_moves(moment: Moment, seat: int, players: Players) -> Iterator[Moment]:
    assert moment.before is not None
    attempts = players.attempts(moment.before.match, seat, junk=8, levels=players.levels[:1] * 2)
    after = (other for other in map(moment.before.then, attempts) if other and not other.match.outcome)
    return islice(after, OTHER_MOVES)


def _all_that_differs(worlds: list[Moment]) -> set[Suspect]:
    """Such as a purse, from which a sealed bid has been taken."""
    return {
        (True, (source, name))
        for source, fields in worlds[0].sights[None].items()
        for name in fields
        if len({repr(world.sights[None][source].get(name)) for world in worlds}) == len(worlds)
    }


def _suspects(
    moment: Moment,
    outsiders: Iterable[int],
    seat: int | None,
    tells: Callable[[int | None, Place, Any], bool],
) -> set[Suspect]:
    """The places that tell a watcher, and those that tell every one of the `outsiders`."""

    def telling(viewer: int | None) -> set[Place]:
        seen = walk(moment.sights[viewer], seat, moment.seats)
        return {place for place, node in seen.items() if tells(viewer, place, node)}

    common: set[Place] | None = None
    for viewer in outsiders:
        common = telling(viewer) if common is None else common and common & telling(viewer)
    return {(True, place) for place in telling(None)} | {(False, place) for place in common or ()}


def _copy_clue(moment: Moment, seat: int, name: Name, secret: Any, occasion: Hashable) -> Clue:
    former = walk(moment.before.sights[None], seat, moment.seats) if moment.before else {}

    def tells(viewer: int | None, place: Place, node: Any) -> bool:
        if viewer is not None and SEAT not in place and moment.secrets(viewer).get(name) == secret:
            return False  # The seats share it, and keep it from watchers.
        was_public = viewer is None and place[0] == "view" and former.get(place) == node
        return holds(node, secret) and not was_public

    outsiders = [other for other in moment.match.playing if other != seat]
    suspects = _suspects(moment, outsiders, seat, tells)
    return Clue(_in_words(name), occasion, moment, suspects, outsiders, content(secret), seat)


def _role_names(matches: list[list[Moment]]) -> list[Name]:
    names = {
        name: True for start, *_ in matches for seat in range(start.seats) for name in start.secrets(seat)
    }
    for moments in matches:
        for moment in moments[1:]:
            for seat in moment.match.playing:
                first, now = moments[0].secrets(seat), moment.secrets(seat)
                for name in names:
                    if (name[0] == "view" or name in now) and now.get(name) != first.get(name):
                        names[name] = False
    return [name for name, lasts in names.items() if lasts]


def _first_entries(moments: list[Moment]) -> Iterable[Moment]:
    return {tuple(moment.match.phase): moment for moment in reversed(moments)}.values()


def _return_from(moment: Moment, moments: list[Moment]) -> Moment | None:
    """When the match is next in a phase that came before this one."""
    index = next(index for index, other in enumerate(moments) if other is moment)
    earlier = [other.match.phase for other in moments[:index]]
    return next((other for other in moments[index:] if other.match.phase in earlier), None)


def _shown_for_a_while(moment: Moment, later: Moment, seat: int, name: Name, secret: Any) -> Clue:
    clue = _copy_clue(moment, seat, name, secret, tuple(moment.match.phase))
    still = walk(later.sights[None], seat, later.seats)
    # An event cannot be taken back, so it is a reveal. So is a field that stays.
    suspects = [one for one in clue.suspects if one[1][0] == "view" and not holds(still.get(one[1]), secret)]
    return Clue(clue.secret, clue.occasion, moment, suspects, clue.outsiders, clue.value, seat)


def _holder_clues(moment: Moment, name: Name, held: dict[int, Any]) -> Iterator[Clue]:
    values, playing = {content(value) for value in held.values()}, moment.match.playing
    # Among several roles one may be public, such as a sheriff. Of two seats, each knows the other's.
    if len(held) > 2 and (len(values) == 2 or moment.match.game.has_secret_waiting):
        for value in sorted(values):
            group = frozenset(seat for seat in playing if content(held[seat]) == value)
            if group and group != set(playing):
                secret = f"which seats have {', '.join(value) or 'nothing'} as {_in_words(name)}"
                yield _group_clue(secret, tuple(moment.match.phase), moment, group, len(values))


def _group_clue(secret: str, occasion: Hashable, moment: Moment, group: frozenset[int], kinds: int) -> Clue:
    playing, seats = moment.match.playing, moment.seats
    outsiders, sure = [seat for seat in playing if seat not in group], set[Place]()

    def tells(viewer: int | None, place: Place, node: Any) -> bool:
        names_the_rest = (
            viewer is None
            and isinstance(node, list)
            and sorted(map(repr, node)) == sorted(map(repr, outsiders))
        )
        if is_surely_a_seat(place, node):
            sure.add(place)
        return names_the_rest or singles_out(node, group, playing, seats, kinds)

    suspects = _suspects(moment, outsiders, None, tells)
    plain = [one for one in suspects if one[1] in sure and moment.match.game.has_secret_waiting]
    return Clue(secret, occasion, moment, suspects, outsiders, group, sure=plain)


def _picked_openly(moment: Moment, group: frozenset[int]) -> bool:
    """As a team is, which then votes in secret."""
    if moment.before is None:
        return False
    known = {**moment.before.sights[None], "move": {"": moment.given.action if moment.given else None}}
    if moment.before.secret_phase:
        known.pop("move")
    return any(named(node, moment.seats) == group for node in walk(known, None, moment.seats).values())


def _has_a_waking_role(seat: int, moment: Moment, start: Moment, role_names: list[Name]) -> bool:
    while moment.before and moment.before.secret_phase == moment.secret_phase:
        moment = moment.before
    asleep = [other for other in moment.match.playing if other not in moment.match.waiting]
    for name in role_names:
        others = [content(start.secrets(other).get(name)) for other in asleep]
        # Where no two seats have the same, such as secret goals, the difference means nothing.
        if len(set(others)) < max(len(others), 2) and content(start.secrets(seat).get(name)) not in others:
            return True
    return False


def _actor_clue(moment: Moment, before: Moment, seat: int, ends: bool) -> Clue:
    outsiders, sure = [other for other in moment.match.playing if other != seat], set[Place]()

    def pointing_at(whom: int) -> set[Suspect]:
        former = {
            viewer: walk({"view": before.sights[viewer]["view"]}, whom, moment.seats)
            for viewer in (None, *outsiders)
        }

        def tells(viewer: int | None, place: Place, node: Any) -> bool:
            was = former[viewer].get(place)
            if is_surely_a_seat(place, node):
                sure.add(place)
            if node == was:
                return False
            now, then = named(node, moment.seats), named(was, moment.seats)
            is_list = isinstance(node, list | dict)
            return SEAT in place or (now ^ then if is_list else now) == {whom}

        return _suspects(moment, outsiders, whom, tells)

    # What changes for every seat tells of none.
    suspects = pointing_at(seat) - (pointing_at(outsiders[0]) if outsiders else set())
    assert moment.given is not None and moment.given.action is not None
    secret = f"who acted in {'/'.join(before.match.phase)}"
    occasion = moment.given.action["type"], ends
    plain = [one for one in suspects if one[1] in sure]
    return Clue(secret, occasion, moment, suspects, outsiders, seat, sure=plain)
