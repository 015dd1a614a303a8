"""Refuses, at the start, settings under which nobody could sign in, or anybody could."""

from urllib.parse import urlsplit

import jwt
from jwt.algorithms import HMACAlgorithm

from sporefield.config import Config
from sporefield.site.players.key_set import SHORTEST_RSA, SHORTEST_SECRET, UnreadableKeys
from sporefield.site.players.key_sources import is_url, read_key_file
from sporefield.store.errors import StartupError

_WAYS = "SPOREFIELD_JWT_SECRET or --jwt-keys"


def has_accounts(config: Config) -> bool:
    return bool(config.jwt_secret or config.jwt_keys)


def check_sign_in_settings(config: Config) -> None:
    """Raises `StartupError`. It asks nothing of a key server."""
    if config.jwt_secret and config.jwt_keys:
        raise StartupError(f"Set either {_WAYS}, and not both.")
    if config.jwt_secret:
        _check_secret(config.jwt_secret.encode(errors="surrogateescape"))
    elif config.jwt_keys:
        (_check_url if is_url(config.jwt_keys) else _check_file)(config.jwt_keys)
    elif not config.guests:
        raise StartupError(f"With --no-guests nobody could get in. Set {_WAYS}.")
    elif config.jwt_issuer or config.jwt_audience:
        raise StartupError(f"--jwt-{'issuer' if config.jwt_issuer else 'audience'} needs {_WAYS}.")
    elif config.sign_in_url:
        raise StartupError(f"--sign-in-url needs {_WAYS}.")
    if config.sign_in_url and not _is_web_address(config.sign_in_url):
        raise StartupError("--sign-in-url takes a whole URL, such as https://example.org/sign-in.")
    if config.home_url and not _is_web_address(config.home_url):
        raise StartupError("--home-url takes a whole URL, such as https://example.org.")


def _check_secret(secret: bytes) -> None:
    if len(secret) < SHORTEST_SECRET:
        raise StartupError(
            f"SPOREFIELD_JWT_SECRET is too short: it has {len(secret)} bytes, and needs {SHORTEST_SECRET}. "
            "`openssl rand -hex 32` makes a good one."
        )
    try:
        HMACAlgorithm(HMACAlgorithm.SHA256).prepare_key(secret)
    except jwt.InvalidKeyError:
        raise StartupError(
            "SPOREFIELD_JWT_SECRET holds a key, not a shared secret. Give keys to --jwt-keys, as a JWKS."
        ) from None


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna")
        return parts.scheme in ("http", "https") and bool(host) and b" " not in host and parts.port != 0
    except ValueError:
        return False


def _check_url(url: str) -> None:
    if not _is_web_address(url):
        raise StartupError("--jwt-keys takes a file, or a URL such as https://id.example.org/jwks.")


def _check_file(place: str) -> None:
    if place.lstrip().startswith(("{", "-----")):  # The message below would repeat it.
        raise StartupError("--jwt-keys takes the name of a file or a URL, and not the keys themselves.")
    try:
        keys = read_key_file(place).keys
    except UnreadableKeys as error:
        raise StartupError(f"--jwt-keys names {place}, which {error}.") from None
    if not keys:
        raise StartupError(
            f"--jwt-keys names {place}, which has no key that can check a signature. "
            f"An RSA key needs {SHORTEST_RSA} bits, and a shared one {SHORTEST_SECRET} bytes."
        )
