"""Private fields that are no secret: they repeat for one seat what everyone knows."""

from itertools import chain, cycle, islice

from sporefield.testing.secrets.clues import Name
from sporefield.testing.secrets.moments import Moment
from sporefield.testing.secrets.places import content

_REROLLS = 24


def open_names(matches: list[list[Moment]]) -> set[Name]:
    moments = list(chain(*matches))
    names = {name for moment in moments for seat in range(moment.seats) for name in moment.secrets(seat)}
    starts = [start for start, *_ in matches]
    return {
        name
        for name in names
        if name[0] == "view"
        and (
            _is_alike_for_all(name, moments)
            or _is_the_turn(name, moments)
            or _is_picked(name, starts, moments)
        )
    }


def is_left_to_chance(name: Name, deals: list[tuple[Moment, int]]) -> bool:
    """Other luck gives the same seat another value. Legal moves may only come in a step that also rolls."""
    for attempt, (moment, seat) in enumerate(islice(cycle(deals), _REROLLS), 1):
        other = moment.with_other_luck(attempt)
        value = other.secrets(seat).get(name) if other else None
        if content(value) and value != moment.secrets(seat)[name]:
            return True
    return False


def is_a_record_of_turns(name: Name, moments: list[Moment]) -> bool:
    """Such as a seat's marks on the board: its moves rewrite it, and each is made on its turn alone."""
    rewritten = False
    for moment in moments:
        before, seat = moment.before, moment.actor
        if before is None or seat is None:
            continue
        was, now = before.secrets(seat).get(name), moment.secrets(seat).get(name)
        if content(now) and now != was:
            if before.secret_phase or before.match.waiting != [seat]:
                return False
            rewritten |= bool(content(was))
    return rewritten


def _is_alike_for_all(name: Name, moments: list[Moment]) -> bool:
    """Even if it is kept from watchers, it is no secret among the seats."""
    return all(
        len({repr(moment.secrets(seat).get(name)) for seat in moment.match.playing}) == 1
        for moment in moments
    )


def _is_the_turn(name: Name, moments: list[Moment]) -> bool:
    """It has one value while the seat is openly waited for, and another while it is not."""
    seen = {
        (bool(moment.secret_phase), seat in moment.match.waiting, repr(moment.secrets(seat).get(name)))
        for moment in moments
        for seat in moment.match.playing
    }
    return len(seen) == 2 and {one[:2] for one in seen} == {(False, True), (False, False)}


def _is_picked(name: Name, starts: list[Moment], moments: list[Moment]) -> bool:
    """It follows from the seats' options, and from nothing else."""

    def held(moment: Moment) -> list[object]:
        return [moment.secrets(seat).get(name) for seat in range(moment.seats)]

    game = starts[0].match.game
    if game.seat_options is None or all(held(start) == held(starts[0]) for start in starts):
        return False
    by_options: dict[str, list[object]] = {}
    return all(
        by_options.setdefault(repr(moment.match.script.options), held(moment)) == held(moment)
        for moment in chain(moments, filter(None, (start.with_other_luck(1) for start in starts)))
    )
