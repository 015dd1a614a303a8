"""Checks a JWT. A refusal names the cause, and never repeats any part of the token."""

import logging
import re
import time
import unicodedata
from contextlib import suppress
from typing import Any, NamedTuple

import jwt

from sporefield.config import Config
from sporefield.engine import Refused
from sporefield.room.text import MAX_NAME, clean_name
from sporefield.service.warnings import RareWarning
from sporefield.site.players.accounts import check_user
from sporefield.site.players.keyring import Keyring

log = logging.getLogger(__name__)

MAX_JWT = 16 * 1024
CLOCK_SKEW_SECONDS = 5
"""A token may come this long before its `nbf`, since the issuer's clock may be ahead."""
LATEST_EXPIRY = 10**11
"""About the year 5000. Today's time in milliseconds is later."""

_EXPIRED = "has expired"
_CAUSES: dict[type[jwt.PyJWTError], str] = {
    jwt.ExpiredSignatureError: _EXPIRED,
    jwt.ImmatureSignatureError: "is not valid yet (“nbf”)",
    jwt.InvalidIssuerError: "is from another issuer (“iss”)",
    jwt.InvalidAudienceError: "is for another audience (“aud”)",
    jwt.exceptions.InvalidSubjectError: "has a “sub” that is not text",
}


class Claims(NamedTuple):
    user: str
    name: str | None


class _Unverified(Refused):
    """No known key has signed the token, though a newer one may have."""


def _bad(cause: str, kind: type[Refused] = Refused) -> Refused:
    return kind(f"The sign-in token {cause}.", "forbidden")


class JwtChecker:
    def __init__(self, keyring: Keyring, config: Config) -> None:
        self._keyring, self._issuer, self._audience = keyring, config.jwt_issuer, config.jwt_audience
        self._refused = RareWarning(log, "a sign-in was refused")

    async def check(self, typed: str) -> Claims:
        try:
            return await self._check(typed)
        except Refused as refusal:
            self._refused.give(refusal.message)
            raise

    async def _check(self, typed: str) -> Claims:
        if len(typed) > MAX_JWT:
            raise _bad(f"is longer than {MAX_JWT} characters")
        token = re.sub(r"^bearer\s+", "", typed.strip(), flags=re.IGNORECASE)
        try:
            header = jwt.get_unverified_header(token)
        except (jwt.PyJWTError, RecursionError):
            raise _bad("is malformed: it is not a signed JWT") from None
        await self._keyring.before_sign_in()
        with suppress(_Unverified):
            return _claims(self._payload(token, header))
        await self._keyring.look_for_new_keys()
        if self._keyring.keys is None:
            raise Refused("Nobody can sign in now: this site cannot read the keys for that.", "unavailable")
        return _claims(self._payload(token, header))

    def _payload(self, token: str, header: dict[str, Any]) -> dict[str, Any]:
        key_id = header.get("kid")
        named = [key for key in self._keyring.keys or () if key_id is None or key.key_id in (None, key_id)]
        if not named:
            stale = (
                ", and its keys cannot be read now" if self._keyring.trouble and self._keyring.keys else ""
            )
            raise _bad(f"is signed with a key that this site does not know{stale}", _Unverified)
        # The header can only rule keys out. Each key checks by its own algorithm.
        fitting = [key for key in named if key.algorithm_name == header.get("alg")]
        if not fitting:
            wanted = " or ".join(sorted({key.algorithm_name for key in named}))
            raise _bad(f"has the wrong algorithm: this site takes {wanted}", _Unverified)
        for key in fitting:
            with suppress(jwt.InvalidSignatureError):
                return self._decode(token, key)
        raise _bad("has a wrong signature", _Unverified)

    def _decode(self, token: str, key: jwt.PyJWK) -> dict[str, Any]:
        try:
            return jwt.decode(
                token,
                key.key,
                algorithms=[key.algorithm_name],
                issuer=self._issuer or None,
                audience=self._audience or None,
                leeway=CLOCK_SKEW_SECONDS,
                options={"require": ["exp", "sub"], "verify_iat": False, "verify_jti": False},
            )
        except jwt.InvalidSignatureError:
            raise
        except jwt.MissingRequiredClaimError as error:
            meaning = {"exp": "expiry", "sub": "subject", "iss": "issuer", "aud": "audience"}[error.claim]
            raise _bad(f"has no {meaning} (“{error.claim}”)") from None
        except (jwt.PyJWTError, OverflowError, RecursionError, TypeError) as error:
            if isinstance(error, jwt.InvalidAudienceError) and not self._audience:
                raise _bad("names an audience (“aud”), and this site has no --jwt-audience") from None
            malformed = "is malformed: its claims must be a JSON object, with “exp” and “nbf” as numbers"
            raise _bad(
                next((c for kind, c in _CAUSES.items() if isinstance(error, kind)), malformed)
            ) from None


def _claims(payload: dict[str, Any]) -> Claims:
    expiry = int(payload["exp"])
    if expiry <= time.time():  # PyJWT has one leeway for both ends, and an expiry should get none.
        raise _bad(_EXPIRED)
    if expiry > LATEST_EXPIRY:
        raise _bad("has an expiry (“exp”) that is not in seconds")
    try:
        check_user(payload["sub"])
    except Refused as refusal:
        raise Refused(refusal.message, "forbidden") from None
    return Claims(payload["sub"], fit_name(payload.get("name")))


def fit_name(claim: object) -> str | None:
    """A user cannot mend a claim, so one that is not a good name is cut to fit, or else left out."""
    if type(claim) not in (str, int):
        return None
    text = " ".join(str(claim).encode(errors="ignore").decode().split())
    text = unicodedata.normalize("NFC", text[: 8 * MAX_NAME])
    for attempt in (text, text[: MAX_NAME - 1].rstrip() + "…" * any(map(str.isalnum, text[: MAX_NAME - 1]))):
        with suppress(Refused):
            return clean_name(attempt)
    return None
