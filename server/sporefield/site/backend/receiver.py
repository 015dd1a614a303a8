"""The operator's endpoint, and one attempt to post to it as the Standard Webhooks specification says."""

import base64
import os
from datetime import UTC, datetime
from typing import NamedTuple

import aiohttp
from standardwebhooks.webhooks import Webhook
from yarl import URL

from sporefield.store.errors import StartupError

ATTEMPT_SECONDS = 10
SECRET_PREFIX = "whsec_"
SHORTEST_SECRET = 24

_MAKE_ONE = f'Make one with: echo "{SECRET_PREFIX}$(openssl rand -base64 32)"'


class Failure(NamedTuple):
    cause: str
    """It quotes neither the URL, which may hold a credential, nor the reply."""
    retry_after: int = 0
    """The seconds for which the receiver asked to be left alone."""


class Receiver:
    def __init__(self, url: str, secrets: str | None) -> None:
        """`secrets` has one, or several between spaces. Raises `StartupError`."""
        self._url = _read_url(url)
        if not secrets or not secrets.split():
            raise StartupError(f"--webhook needs a secret in SPOREFIELD_WEBHOOK_SECRET. {_MAKE_ONE}")
        self._signers = [Webhook(_read_secret(secret)) for secret in secrets.split()]

    async def post(self, message_id: str, body: bytes) -> Failure | None:
        """Only the status counts, so the reply's body is never read."""
        # The receiver compares the time with its own wall clock, which the site's time can be far ahead of.
        now = datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "user-agent": "sporefield",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(one.sign(message_id, now, body.decode()) for one in self._signers),
        }
        timeout = aiohttp.ClientTimeout(total=ATTEMPT_SECONDS, ceil_threshold=2 * ATTEMPT_SECONDS)
        try:
            async with (
                aiohttp.ClientSession(timeout=timeout, auto_decompress=False) as session,
                session.post(self._url, data=body, headers=headers, allow_redirects=False) as reply,
            ):
                return _judge(reply)
        except (aiohttp.ClientError, OSError) as error:
            return Failure(_cause_of(error))


def _judge(reply: aiohttp.ClientResponse) -> Failure | None:
    if 200 <= reply.status < 300:
        return None
    if 300 <= reply.status < 400:
        return Failure(f"HTTP {reply.status}, a redirect, which is not followed")
    wait = reply.headers.get("Retry-After", "")
    return Failure(f"HTTP {reply.status}", int(wait[:9]) if wait.isdecimal() else 0)


def _cause_of(error: Exception) -> str:
    match error:
        case TimeoutError():
            return f"no reply in {ATTEMPT_SECONDS} s"
        case aiohttp.ClientConnectorCertificateError():
            return f"its certificate is refused: {getattr(error.certificate_error, 'verify_message', '')}"
        case aiohttp.ClientSSLError():
            return "the TLS handshake failed"
        case aiohttp.ClientConnectorDNSError():
            return "its host name is not found"
        case OSError(errno=int(number)):
            return os.strerror(number).lower()
        case aiohttp.ClientResponseError():
            return "the reply is not HTTP, or its headers are too large"
    return "the connection closed before a reply"


def _read_url(typed: str) -> URL:
    try:
        url = URL(typed.strip())
        (url.raw_host or "").encode("idna")
    except ValueError:
        raise StartupError("--webhook has a host or a port that is not valid.") from None
    if url.scheme not in ("http", "https") or not url.host:
        raise StartupError("--webhook takes a whole URL that starts with https:// or http://.")
    if " " in url.host or url.explicit_port == 0:
        raise StartupError("--webhook has a host or a port that is not valid.")
    if not f"{url.user}{url.password}".isascii() or ":" in (url.user or ""):
        raise StartupError("The user and password in --webhook must be ASCII, with no colon in the user.")
    return url


def _read_secret(secret: str) -> bytes:
    if not secret.startswith(SECRET_PREFIX):
        raise StartupError(f"SPOREFIELD_WEBHOOK_SECRET must start with {SECRET_PREFIX}. {_MAKE_ONE}")
    text = secret.removeprefix(SECRET_PREFIX).rstrip("=")
    try:
        # The library skips stray characters, where a receiver in another language would refuse them.
        key = base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
    except ValueError:
        raise StartupError(
            f"SPOREFIELD_WEBHOOK_SECRET must be base64 after {SECRET_PREFIX}. {_MAKE_ONE}"
        ) from None
    if len(key) < SHORTEST_SECRET:
        raise StartupError(
            f"SPOREFIELD_WEBHOOK_SECRET is too short: {len(key)} bytes, and it needs {SHORTEST_SECRET}. "
            + _MAKE_ONE
        )
    return key
