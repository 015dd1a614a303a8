"""When a secret should be safe. Each rule gives a clue for every such moment."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress, islice, pairwise
from typing import Any

from sporefield.testing.players import Players
from sporefield.testing.secrets.clues import (
    Clue,
    Name,
    Suspect,
    actor_clue,
    copy_clue,
    group_clue,
    in_words,
    learning_clue,
)
from sporefield.testing.secrets.copies import is_a_record_of_turns, is_left_to_chance
from sporefield.testing.secrets.moments import Moment
from sporefield.testing.secrets.places import (
    changed_parts,
    content,
    holds,
    named,
    singles_out,
    walk,
)

FEWEST_PEEKS = 20
OTHER_MOVES = 3
MOST_CHOICES = 48
"""For how many secret choices other moves are tried."""


def dealt(matches: list[list[Moment]]) -> Iterator[Clue]:
    """What chance gives to one seat is not shown in the same step."""
    for name, deals in _deals(matches).items():
        for moment, seat in deals:
            yield (clue := copy_clue(moment, seat, name, moment.secrets(seat)[name], "dealt"))
            if moment.before is None:
                yield replace(clue, occasion="dealt at the start")
                if moment.match.waiting == [seat]:
                    yield replace(clue, occasion="dealt to the seat on turn")


def kept_in_hand(matches: list[list[Moment]]) -> Iterator[Clue]:
    """What was dealt to a seat, such as a hand, is not shown whole after each move that changes it."""
    hands = [name for name in _deals(matches) if name[0] == "view"]
    for moment in _all(matches):
        before, seat = moment.before, moment.actor
        if before is None or seat is None or seat not in moment.match.playing:
            continue
        for name in hands:
            was, now = before.secrets(seat).get(name), moment.secrets(seat).get(name)
            if content(was) and content(now) not in ((), content(was)):
                yield copy_clue(moment, seat, name, now, ("held", len(content(now)) > len(content(was))))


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
    moments = list(_all(matches))
    in_the_open = {name for name in {name for *_, name in choices} if is_a_record_of_turns(name, moments)}
    choices = [choice for choice in choices if choice[2] not in in_the_open]
    for case, (moment, seat, name) in enumerate(choices[:MOST_CHOICES]):
        worlds = {content(moment.secrets(seat)[name]): moment}
        for other in _other_moves(moment, seat, players):
            if name in _new_secrets(other, seat):
                worlds.setdefault(content(other.secrets(seat)[name]), other)
        for value, world in worlds.items():
            secret = world.secrets(seat)[name]
            clue = copy_clue(world, seat, name, secret, "chosen")
            suspects = {*clue.suspects}
            if _is_the_move(world, secret):
                suspects |= _all_that_differs(list(worlds.values()))
            yield Clue(clue.secret, "chosen", world, suspects, clue.outsiders, value, case)


def learnt(matches: list[list[Moment]]) -> Iterator[Clue]:
    """What a move shows its seat of another seat's secret, as a peek does, is not shown to everyone."""
    clues = []
    for moment in _all(matches):
        before, seat = moment.before, moment.actor
        if before is None or seat is None or moment.given is None:
            continue
        named_in_move = set(content(moment.given.action))
        kept = [
            set(content(value))
            for other in moment.match.playing
            for name, value in moment.secrets(other).items()
            if other != seat and before.secrets(other).get(name) == value
        ]
        for name, value in moment.secrets(seat).items():
            former = before.secrets(seat).get(name) if name[0] == "view" else None
            for part in changed_parts(former, value, moment.seats):
                if news := set(content(part)) - named_in_move:
                    clue = learning_clue(moment, seat, name, part, news)
                    is_anothers = any(news <= secret for secret in kept)
                    clues.append(clue if is_anothers else replace(clue, suspects=()))
    often = Counter(clue.secret for clue in clues)
    return (clue for clue in clues if often[clue.secret] >= FEWEST_PEEKS)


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
                yield Clue(in_words(name), ("waiting", *first.match.phase), first, suspects, spared, asked)


def holders_awaited(matches: list[list[Moment]]) -> Iterator[Clue]:
    """So does a phase that waits for all who hold a certain card. One holder may be sent first, openly."""
    entries = [
        one for one in _all(matches) if one.enters_phase and one.match.waiting and not one.secret_phase
    ]
    for_several = {tuple(moment.match.phase) for moment in entries if len(moment.match.waiting) > 1}
    for moment in (one for one in entries if tuple(one.match.phase) in for_several):
        asked = moment.match.waiting
        spared = [seat for seat in moment.match.playing if seat not in asked and seat != moment.actor]
        for name in moment.secrets(asked[0]) if spared else ():
            held = [{*content(moment.secrets(seat).get(name))} for seat in range(moment.seats)]
            cards = set.intersection(*(held[seat] for seat in asked)).difference(*(held[n] for n in spared))
            # A field that only the awaited have, such as their legal moves, follows from the waiting.
            is_a_hand = any(held[seat] for seat in spared) and any(len(held[seat]) > 1 for seat in asked)
            suspects = [(True, ("room", "waiting", card)) for card in cards]
            if is_a_hand or not cards:
                secret = f"who has a certain value in {in_words(name)}"
                yield Clue(secret, tuple(moment.match.phase), moment, suspects, spared, frozenset(asked))


def awaited(matches: list[list[Moment]]) -> Iterator[Clue]:
    """As a secret phase begins, nothing new names the seats that it waits for."""
    for moments in matches:
        for moment in _first_entries(moments):
            group, playing = frozenset(moment.match.waiting), moment.match.playing
            if moment.secret_phase and group and group != set(playing) and not _picked_openly(moment, group):
                secret = f"who is waited for in {'/'.join(moment.match.phase)}"
                yield group_clue(secret, "awaited", moment, group, 2)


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
            clue = actor_clue(moment, before, seat, ends)
            may_tell = ends and not _has_a_waking_role(seat, before, moments[0], role_names)
            yield replace(clue, suspects=(), sure=()) if may_tell else clue


def _all(matches: list[list[Moment]]) -> Iterator[Moment]:
    return (moment for moments in matches for moment in moments)


def _deals(matches: list[list[Moment]]) -> dict[Name, list[tuple[Moment, int]]]:
    deals: dict[Name, list[tuple[Moment, int]]] = defaultdict(list)
    for moment in _all(matches):
        for seat in moment.match.playing if moment.by_chance else ():
            for name in _new_secrets(moment, seat):
                deals[name].append((moment, seat))
    return {name: found for name, found in deals.items() if is_left_to_chance(name, found)}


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
    clue = copy_clue(moment, seat, name, secret, tuple(moment.match.phase))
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
                secret = f"which seats have {', '.join(value) or 'nothing'} as {in_words(name)}"
                yield group_clue(secret, tuple(moment.match.phase), moment, group, len(values))


def _picked_openly(moment: Moment, group: frozenset[int]) -> bool:
    """As a team is, which then votes in secret."""
    picks = [seat["options"] or {} for seat in moment.match.view()["seats"]]
    for option in picks[0]:
        if singles_out(
            [pick[option] for pick in picks], group, moment.match.playing, moment.seats, len(picks)
        ):
            return True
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
