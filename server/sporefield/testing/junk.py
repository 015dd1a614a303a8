"""Actions and seat options that have the right shape and little sense, made from a game's own types."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any

from msgspec import inspect

from sporefield.engine import Game

_NUMBERS = (-1, 0, 1, 2, 3, 7, 100, 10**6, -(10**6), 2**53)
_TEXTS = ("", "a", " ", "é🙂", "0", "x" * 300)
_DEEPEST = 4

_type_info = cache(inspect.type_info)


def junk_action(game: Game, random: Random, among: Sequence[str] = ()) -> dict[str, Any]:
    name = random.choice(among or list(game.actions))
    return junk_struct(game.actions[name], random) | {"type": name}


def junk_struct(kind: type, random: Random) -> dict[str, Any]:
    return dict(_value(_type_info(kind), random, 0))


def _value(kind: inspect.Type, random: Random, depth: int) -> Any:
    def inner(kind: inspect.Type) -> Any:
        return _value(kind, random, depth + 1) if depth < _DEEPEST else None

    match kind:
        case inspect.Metadata():
            return _value(kind.type, random, depth)
        case inspect.UnionType():
            return _value(random.choice(kind.types), random, depth)
        case inspect.BoolType():
            return random.random() < 0.5
        case inspect.IntType() | inspect.FloatType():
            return _number(kind, random)
        case inspect.StrType():
            return random.choice(_TEXTS)
        case inspect.LiteralType():
            return random.choice(kind.values)
        case inspect.EnumType():
            return random.choice(list(kind.cls)).value
        case inspect.CollectionType():
            return [inner(kind.item_type) for _ in range(random.choice((0, 0, 1, 2, 5)))]
        case inspect.TupleType():
            return [inner(item) for item in kind.item_types]
        case inspect.DictType():
            return {inner(kind.key_type): inner(kind.value_type) for _ in range(random.randrange(3))}
        case inspect.StructType(array_like=True):
            return [kind.tag] * bool(kind.tag_field) + [inner(field.type) for field in kind.fields]
        case inspect.StructType() | inspect.DataclassType() | inspect.TypedDictType():
            given = [field for field in kind.fields if field.required or random.random() < 0.5]
            tag = (
                {kind.tag_field: kind.tag} if isinstance(kind, inspect.StructType) and kind.tag_field else {}
            )
            return tag | {field.encode_name: inner(field.type) for field in given}
    return None


def _number(kind: inspect.IntType | inspect.FloatType, random: Random) -> float:
    """Mostly within the declared bounds, since only those reach the game."""
    low = kind.ge if kind.gt is None else kind.gt + 1
    high = kind.le if kind.lt is None else kind.lt - 1
    number: float = random.choice(_NUMBERS) if random.random() < 0.6 else random.randrange(40)
    number = number if low is None else max(low, number)
    return number if high is None else min(high, number)
