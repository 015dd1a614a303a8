"""Reads what a viewer is given, without knowing the game: where a value is, and which seats it names."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

SEAT, LAST = "[that seat]", "[last]"
"""Stand for an index in a place, so that the place is the same whichever seat it is about."""

Place = tuple[Any, ...]
"""`view` or `event`, then the field or the event's kind, then keys and indexes."""
Sight = dict[str, dict[str, Any]]
"""`view` holds the fields of `view.match`, and `event` holds a step's events by their kind."""

_SEAT_KEYS = ("seat", "player", "by", "actor", "who")
_NUMBER = re.compile(r"(?<!\d)\d{1,3}(?!\d)")
_LONGEST_LIST = 16
"""A longer one, such as a board, is not read item by item."""


def walk(sight: Sight, seat: int | None, seats: int) -> dict[Place, Any]:
    found: dict[Place, Any] = {}

    def visit(place: Place, node: Any) -> None:
        found[place] = node
        if isinstance(node, dict):
            for key, value in node.items():
                if is_seat(key, seat):
                    visit((*place, SEAT), value)
                elif isinstance(key, str):
                    visit((*place, key), value)
        elif isinstance(node, list) and node:
            visit((*place, LAST), node[-1])
            by_seat = len(node) == seats
            for index, value in enumerate(node if len(node) <= max(seats, _LONGEST_LIST) else ()):
                visit((*place, index), value)
                if (by_seat and index == seat) or _is_about(value, seat):
                    visit((*place, SEAT), value)
        elif isinstance(node, str) and " " in node and len(numbers := _NUMBER.findall(node)) == 1:
            # A sentence may count the seats from 0 or from 1.
            for first in (0, 1):
                found[(*place, f"[number from {first}]")] = int(numbers[0]) - first

    for source, fields in sight.items():
        for name, node in fields.items():
            visit((source, name), node)
    return found


def is_seat(value: Any, seat: int | None) -> bool:
    return seat is not None and _seat_in(value) == seat


def _seat_in(value: Any) -> int | None:
    """A seat goes by its number, or by its player in a local match."""
    if type(value) is int:
        return value
    return int(digits) if type(value) is str and (digits := value.removeprefix("p")).isdecimal() else None


def _is_about(node: Any, seat: int | None) -> bool:
    return isinstance(node, dict) and any(is_seat(node[key], seat) for key in _SEAT_KEYS if key in node)


def named(node: Any, seats: int) -> frozenset[int]:
    """The seats that a value is, lists, or has as keys."""
    found = map(_seat_in, node if isinstance(node, list | dict) else [node])
    return frozenset(seat for seat in found if seat is not None and 0 <= seat < seats)


def singles_out(node: Any, group: frozenset[int], among: list[int], seats: int, kinds: int = 2) -> bool:
    """It names just that group, or has a value for each seat and one value for the group alone."""
    if named(node, seats).intersection(among) == group and (not isinstance(node, list) or len(node) < seats):
        return True
    if isinstance(node, dict):
        values = {seat: repr(value) for key, value in node.items() for seat in named(key, seats)}
    else:
        values = (
            dict(enumerate(map(_ownerless, node))) if isinstance(node, list) and len(node) == seats else {}
        )
    if not values.keys() >= set(among):
        return False
    inside, outside = ({values[seat] for seat in among if (seat in group) == side} for side in (True, False))
    return len(inside) == 1 and not inside & outside and len(outside) < kinds


def _ownerless(record: Any) -> str:
    """So that two seats' records are equal if they differ only in whose they are."""
    if isinstance(record, dict):
        record = {key: value for key, value in record.items() if key not in _SEAT_KEYS}
    return repr(record)


def is_surely_a_seat(place: Place, node: Any) -> bool:
    """A lone number may count something else, and equal a seat's number by luck."""
    return type(node) is not int or SEAT in place or place[-1] in _SEAT_KEYS


def content(value: Any) -> tuple[str, ...]:
    """What a value says, whatever its shape and order, apart from whose it is."""
    return tuple(sorted(map(repr, _leaves(value))))


def holds(node: Any, secret: Any) -> bool:
    # A list may have gaps for what its seat does not see, as with every hand but its own.
    if isinstance(node, list) and isinstance(secret, list) and len(node) == len(secret) and None in secret:
        node = [None if known is None else item for item, known in zip(node, secret, strict=True)]
    if (
        isinstance(node, dict)
        and isinstance(secret, dict)
        and node.keys() >= secret.keys() - {"type", "kind"}
    ):
        node = {key: value for key, value in node.items() if key in secret}
    return content(node) == content(secret)


def changed_parts(old: Any, new: Any, seats: int) -> Iterator[Any]:
    """The smallest parts of `new` that are not in `old`. A record, or a hand of plain values, is one."""
    if isinstance(new, dict) and not all(isinstance(key, str) for key in new):
        for key, value in new.items():
            yield from changed_parts(old.get(key) if isinstance(old, dict) else None, value, seats)
    elif isinstance(new, list) and (len(new) == seats or any(isinstance(one, list | dict) for one in new)):
        for was, value in zip_longest(old[: len(new)] if isinstance(old, list) else [], new):
            yield from [value] if value != was and content(value) else []
    elif new != old and content(new):
        yield new


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        for key, item in value.items():
            if key not in ("type", "kind", "seat"):
                yield from [] if isinstance(key, str) else [key]
                yield from _leaves(item)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item)
    elif value is not None:
        yield value
