"""The places that could be telling a secret at one moment."""

from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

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

_FEW = 3
"""Among more values than this, some public number would be found by luck."""


@dataclass(frozen=True)
class Clue:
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


def copy_clue(moment: Moment, seat: int, name: Name, secret: Any, occasion: Hashable) -> Clue:
    former = walk(moment.before.sights[None], seat, moment.seats) if moment.before else {}

    def tells(viewer: int | None, place: Place, node: Any) -> bool:
        if viewer is not None and SEAT not in place and moment.secrets(viewer).get(name) == secret:
            return False  # The seats share it, and keep it from watchers.
        was_public = viewer is None and place[0] == "view" and former.get(place) == node
        return holds(node, secret) and not was_public

    outsiders = [other for other in moment.match.playing if other != seat]
    suspects = _suspects(moment, outsiders, seat, tells)
    return Clue(in_words(name), occasion, moment, suspects, outsiders, content(secret), seat)


def learning_clue(moment: Moment, seat: int, name: Name, part: Any, news: set[str]) -> Clue:
    """`news` is what the new `part` of the secret says, beyond what the move itself named."""
    whole = moment.secrets(seat)[name]

    def tells(viewer: int | None, place: Place, node: Any) -> bool:
        is_a_piece = len(news) <= _FEW and not isinstance(node, list | dict) and repr(node) in news
        return is_a_piece or holds(node, part) or holds(node, whole)

    outsiders = [other for other in moment.match.playing if other != seat]
    secret = f"what a move adds to {in_words(name)}"
    return Clue(secret, "learnt", moment, _suspects(moment, (), seat, tells), outsiders, content(part), seat)


def group_clue(secret: str, occasion: Hashable, moment: Moment, group: frozenset[int], kinds: int) -> Clue:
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


def actor_clue(moment: Moment, before: Moment, seat: int, ends: bool) -> Clue:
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


def in_words(name: Name) -> str:
    return f"a seat's private {'field' if name[0] == 'view' else 'event'} “{name[1]}”"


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
