"""What each viewer sees of a tree, and the patches between two such moments.

Fields are compared in their encoded form. So a view may share lists with a state that later changes in
place, and a changed field is encoded once, however many audiences get it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import compress
from operator import ne

import msgspec
from msgspec import Raw

from sporefield.engine.phase import Phase
from sporefield.engine.tree import AnyPhase

Fields = dict[str, bytes]
Patch = list[Raw]
"""Each item is an encoded `[path, value]`."""

_encode = msgspec.msgpack.Encoder().encode
_NIL = _encode(None)
_NOTHING: Fields = {}
_NO_SECRETS = Phase.private_view


class Views(msgspec.Struct, gc=False):
    root: Fields
    match: Fields
    """Merged from the phases below the root; shown as nil while there is none."""
    private: dict[str, Fields]
    """By player, not by seat: whoever takes a seat later never inherits what was addressed to it."""

    def of(self, player: str | None) -> dict[str, Raw]:
        """One viewer's whole view, ready to encode."""
        match = self.match | self.private.get(player or "", {})
        return _raw(self.root) | {"match": Raw(_whole(match))}


def encode_fields(view: Mapping[str, object]) -> Fields:
    return dict(zip(view, map(_encode, view.values())))  # noqa: B905 (the same mapping twice)


def public_fields(phases: Sequence[AnyPhase]) -> Fields:
    merged: dict[str, object] = {}
    for phase in phases:
        merged.update(phase.view())
    return encode_fields(merged)


def capture(root: Fields, phases: Sequence[AnyPhase], seated: Sequence[tuple[int, str]]) -> Views:
    """The views of `phases`, those below the root, for watchers and for each `(seat, player)`."""
    match = public_fields(phases)
    private: dict[str, Fields] = {}
    for phase in phases:
        if type(phase).private_view is _NO_SECRETS:
            continue
        for seat, player in seated:
            for name, secret in phase.private_view(seat).items():
                if match.get(name) != _NIL:
                    raise TypeError(f"the private field “{name}” must be None in the public view")
                private.setdefault(player, {})[name] = _encode(secret)
    return Views(root, match, private)


def patches(old: Views, new: Views) -> tuple[Patch, dict[str, Patch]]:
    """The patch for everyone, and what follows it for each player with secrets."""
    public = _differences(_root_path, old.root, new.root)
    # A patch cannot remove a field, so a match that gains or loses one is sent whole.
    if old.match.keys() == new.match.keys():
        public += _differences(_match_path, old.match, new.match)
        known = old.private
    else:
        public.append(Raw(_root_path("match") + _whole(new.match)))
        known = {}

    private: dict[str, Patch] = {}
    for player, secrets in (known | new.private).items():
        before = known.get(player, _NOTHING)
        # A secret that has gone is set back to what everyone sees.
        after = {name: new.match[name] for name in before} | (secrets if player in new.private else _NOTHING)
        if after != before:
            private[player] = _differences(_match_path, before, after)
    return public, private


def _differences(path: Callable[[str], bytes], old: Fields, new: Fields) -> Patch:
    changed = compress(new, map(ne, new.values(), map(old.get, new)))  # Most have not, so find them in C.
    return [Raw(path(name) + new[name]) for name in changed]


@lru_cache(maxsize=4096)
def _root_path(name: str) -> bytes:
    """The encoding of `[[name], value]`, up to the value."""
    return _encode(((name,), None)).removesuffix(_NIL)


@lru_cache(maxsize=4096)
def _match_path(name: str) -> bytes:
    return _encode((("match", name), None)).removesuffix(_NIL)


def _raw(fields: Fields) -> dict[str, Raw]:
    return {name: Raw(value) for name, value in fields.items()}


def _whole(match: Fields) -> bytes:
    return _encode(_raw(match)) if match else _NIL
