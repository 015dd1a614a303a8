"""What each viewer sees of a tree, and the patches between two such moments.

Fields are compared in their encoded form. So a view may share lists with a state that later changes in
place, and a changed field is encoded once, however many audiences get it.
"""

from collections.abc import Iterable, Mapping, Sequence

import msgspec
from msgspec import Raw

from sporefield.engine.tree import AnyPhase

Fields = dict[str, bytes]
Patch = list[tuple[tuple[str, ...], Raw]]

_encode = msgspec.msgpack.Encoder().encode
_NIL = _encode(None)


class Views(msgspec.Struct, gc=False):
    root: Fields
    match: Fields
    """Merged from the phases below the root; shown as nil while there is none."""
    private: dict[str, Fields]
    """By player, not by seat: whoever takes a seat later never inherits what was addressed to it."""

    def of(self, player: str | None) -> dict[str, Raw]:
        """One viewer's whole view, ready to encode."""
        match = self.match | self.private.get(player or "", {})
        return _raw(self.root) | {"match": _whole(match)}


def encode_fields(view: Mapping[str, object]) -> Fields:
    return {name: _encode(value) for name, value in view.items()}


def public_fields(phases: Sequence[AnyPhase]) -> Fields:
    merged: dict[str, object] = {}
    for phase in phases:
        merged.update(phase.view())
    return encode_fields(merged)


def capture(root: Fields, phases: Sequence[AnyPhase], seated: Iterable[tuple[int, str]]) -> Views:
    """The views of `phases`, those below the root, for watchers and for each `(seat, player)`."""
    match = public_fields(phases)
    private: dict[str, Fields] = {}
    for seat, player in seated:
        for phase in phases:
            if secrets := phase.private_view(seat):
                for name in secrets:
                    if match.get(name) != _NIL:
                        raise TypeError(f"the private field “{name}” must be None in the public view")
                private.setdefault(player, {}).update(encode_fields(secrets))
    return Views(root, match, private)


def patches(old: Views, new: Views) -> tuple[Patch, dict[str, Patch]]:
    """The patch for everyone, and what follows it for each player with secrets."""
    public: Patch = [((name,), Raw(value)) for name, value in new.root.items() if old.root.get(name) != value]
    # A patch cannot remove a field, so a match that gains or loses one is sent whole.
    before = old.match
    replaced = before.keys() != new.match.keys()
    if replaced:
        public.append((("match",), _whole(new.match)))
    else:
        public += [
            (("match", name), Raw(value)) for name, value in new.match.items() if before[name] != value
        ]

    private: dict[str, Patch] = {}
    for player, secrets in new.private.items():
        known = {} if replaced else old.private.get(player, {})
        if secrets != known:
            private[player] = [
                (("match", name), Raw(value)) for name, value in secrets.items() if known.get(name) != value
            ]
    if not replaced:
        for player, known in old.private.items():
            for name in known:
                if name not in new.private.get(player, ()):
                    private.setdefault(player, []).append((("match", name), Raw(new.match[name])))
    return public, private


def _raw(fields: Fields) -> dict[str, Raw]:
    return {name: Raw(value) for name, value in fields.items()}


def _whole(match: Fields) -> Raw:
    return Raw(_encode(_raw(match)) if match else _NIL)
