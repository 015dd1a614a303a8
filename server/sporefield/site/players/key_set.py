"""Reads a JSON Web Key Set. No message here quotes a key, which may be secret."""

import json
from typing import Any, NamedTuple

import jwt
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey

MAX_BYTES = 1024 * 1024
MAX_KEYS = 200
SHORTEST_SECRET = 32
"""Bytes, as RFC 7518 asks for HS256."""
SHORTEST_RSA = 2048

_PRIVATE_PARTS = ("d", "p", "q", "dp", "dq", "qi", "oth")


class UnreadableKeys(Exception):
    """The message ends a sentence that begins with the file or the URL."""


class KeySet(NamedTuple):
    keys: list[jwt.PyJWK]
    """Those that can check a signature, which may be none."""
    unusable: list[int]
    """The places, from 1, of entries that are damaged, weak or of an unknown kind."""


def read_key_set(content: bytes, public: bool) -> KeySet:
    """A `public` set can hold no shared secret."""
    if len(content) > MAX_BYTES:
        raise UnreadableKeys(f"is larger than {MAX_BYTES // 1024} KB")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        place = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        form = "is in the PEM form" if b"-----BEGIN" in content else f"is not JSON{place}"
        raise UnreadableKeys(f"{form if content.strip() else 'is empty'}, and must be a JWKS") from None
    match document:
        case {"keys": list(entries)} if len(entries) <= MAX_KEYS:
            found = {n: _key(one, public) for n, one in enumerate(entries, 1) if not _is_for_encryption(one)}
            return KeySet([*filter(None, found.values())], [n for n, key in found.items() if key is None])
        case {"keys": list()}:
            raise UnreadableKeys(f"has more than {MAX_KEYS} keys")
        case {"jwks_uri": _}:
            raise UnreadableKeys("describes a provider, and not its keys: use the address in its “jwks_uri”")
    raise UnreadableKeys("has no list named “keys”, so it is not a JWKS")


def _is_for_encryption(entry: object) -> bool:
    match entry:
        case {"use": "enc"}:
            return True
        case {"key_ops": list(uses)}:
            return "sign" not in uses and "verify" not in uses
    return False


def _key(entry: Any, public: bool) -> jwt.PyJWK | None:
    try:
        key = jwt.PyJWK({part: value for part, value in entry.items() if part not in _PRIVATE_PARTS})
    except (jwt.PyJWTError, AttributeError, KeyError, NotImplementedError, TypeError, ValueError):
        return None
    if isinstance(key.key, bytes) and (public or len(key.key) < SHORTEST_SECRET):
        return None
    if isinstance(key.key, RSAPublicKey) and key.key.key_size < SHORTEST_RSA:
        return None
    return key
