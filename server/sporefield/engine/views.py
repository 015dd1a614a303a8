"""What each viewer sees of a tree, and the patches between two such moments.

Fields are compared in their encoded form. So a view may share lists with a state that later changes in
place, and a changed field is encoded once, however many audiences get it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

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
    waiting: list[int]
    """Also a field of the root, kept apart because it alone changes with every move."""
    match: Fields
    """Merged from the phases below the root; shown as nil while there is none."""
    private: dict[str, Fields]
    """By player, not by seat: whoever takes a seat later never inherits what was addressed to it."""
    secretly_awaited: dict[str, int] | None = None
    """While `waiting` is a secret: the players who are waited for, and their seats."""

    def waiting_shown_to(self, player: str | None) -> list[int]:
        if self.secretly_awaited is None:
            return self.waiting
        return [self.secretly_awaited[player]] if player in self.secretly_awaited else []

    def has_secrets_for(self, player: str) -> bool:
        return player in self.private or player in (self.secretly_awaited or ())

    def of(self, player: str | None) -> dict[str, Raw]:
        """One viewer's whole view, ready to encode."""
        match = self.match | self.private.get(player or "", {})
        return _raw(self.root | {"waiting": _encode(self.waiting_shown_to(player)), "match": _whole(match)})


def plain(value: object) -> Any:
    """What a client would decode."""
    return msgspec.msgpack.decode(msgspec.msgpack.encode(value))


def encode_fields(view: Mapping[str, object]) -> Fields:
    return {name: _encode(value) for name, value in view.items()}


def public_fields(phases: Sequence[AnyPhase]) -> Fields:
    merged: dict[str, object] = {}
    for phase in phases:
        merged.update(phase.view())
    return encode_fields(merged)


def capture(
    root: Fields,
    waiting: list[int],
    phases: Sequence[AnyPhase],
    seated: Sequence[tuple[int, str]],
    secret_waiting: bool = False,
) -> Views:
    """The views of `phases`, those below the root, for watchers and for each `(seat, player)`."""
    match = public_fields(phases)
    private: dict[str, Fields] = {}
    for phase in phases:
        if type(phase).private_view is _NO_SECRETS:
            continue
        for seat, player in seated:
            secrets = phase.private_view(seat)
            for name in secrets:
                if match.get(name) != _NIL:
                    raise TypeError(
                        f"the private field “{name}” must be None in the public view. "
                        f'{type(phase).__name__}.private_view returns it, so view() needs "{name}": None'
                    )
                private.setdefault(player, {})[name] = _encode(secrets[name])
    awaited = {player: seat for seat, player in seated if seat in waiting} if secret_waiting else None
    return Views(root, waiting, match, private, awaited)


def patches(old: Views, new: Views) -> tuple[Patch, dict[str, Patch]]:
    """The patch for everyone, and what follows it for each player with secrets."""
    public = [] if old.root is new.root else _differences(_root_path, old.root, new.root)
    private: dict[str, Patch] = {}
    if old.secretly_awaited is not None or new.secretly_awaited is not None:
        _patch_secret_waiting(old, new, public, private)
    elif old.waiting != new.waiting:
        public.append(_waiting_patch(new.waiting))
    # A patch cannot remove a field, so a match that gains or loses one is sent whole.
    if old.match.keys() == new.match.keys():
        public += _differences(_match_path, old.match, new.match)
        known = old.private
    else:
        public.append(Raw(_root_path("match") + _whole(new.match)))
        known = {}

    for player in new.private:
        if patch := _differences(_match_path, known.get(player, _NOTHING), new.private[player]):
            private.setdefault(player, []).extend(patch)
    for player in known:
        for name in known[player]:
            if name not in new.private.get(player, _NOTHING):
                # A secret that has gone is set back to what everyone sees.
                private.setdefault(player, []).append(Raw(_match_path(name) + new.match[name]))
    return public, private


def _patch_secret_waiting(old: Views, new: Views, public: Patch, private: dict[str, Patch]) -> None:
    everyone = new.waiting_shown_to(None)
    # Always when the secret ends, so that no patch depends on who was still waited for.
    reset = new.secretly_awaited is None or old.waiting_shown_to(None) != everyone
    if reset:
        public.append(_waiting_patch(everyone))
    for player in (old.secretly_awaited or {}) | (new.secretly_awaited or {}):
        own = new.waiting_shown_to(player)
        if own != (everyone if reset else old.waiting_shown_to(player)):
            private[player] = [_waiting_patch(own)]


def _waiting_patch(waiting: list[int]) -> Raw:
    return Raw(_root_path("waiting") + _encode(waiting))


def _differences(path: Callable[[str], bytes], old: Fields, new: Fields) -> Patch:
    return [Raw(path(name) + value) for name, value in new.items() if old.get(name) != value]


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
