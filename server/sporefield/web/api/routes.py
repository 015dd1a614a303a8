"""The API's routes, and the key that guards them."""

import asyncio
import hashlib
import hmac
import logging
import re
from http import HTTPStatus

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from sporefield.service import metrics
from sporefield.service.warnings import RareWarning
from sporefield.site.backend.desk import Desk
from sporefield.site.backend.orders import read_order
from sporefield.store.errors import StartupError
from sporefield.web.api.description import (
    BODY_SECONDS,
    IDEMPOTENCY_KEY,
    LARGEST_BODY,
    LONGEST_IDEMPOTENCY_KEY,
    describe_api,
)
from sporefield.web.api.errors import Failure, errors_as_json, json_response

log = logging.getLogger(__name__)

SHORTEST_KEY = 16

_MAKE_ONE = "Make one with: openssl rand -hex 32"


class Routes:
    def __init__(self, desk: Desk, key: str | None) -> None:
        """Raises `StartupError` if the key is missing or unfit."""
        self._desk, self._key_hash = desk, _hashed(read_key(key))
        self._refused = RareWarning(log, "the API refused a request")

    def application(self) -> web.Application:
        app = web.Application(middlewares=[errors_as_json, self._guard], client_max_size=LARGEST_BODY + 1)
        app.add_routes(
            [
                web.get("/openapi.json", self._describe),
                web.post("/v1/rooms", self._open_room),
                web.get("/v1/rooms/{room}", self._read_room),
                web.delete("/v1/rooms/{room}", self._close_room),
                web.get("/v1/matches/{replay}", self._read_match),
            ]
        )
        app.on_response_prepare.append(_count)
        return app

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.match_info.handler != self._describe:
            scheme, _, key = request.headers.get("Authorization", "").partition(" ")
            if scheme.lower() != "bearer":
                raise Failure(HTTPStatus.UNAUTHORIZED, "Send the API key as “Authorization: Bearer <key>”.")
            # Hashes, so that the time does not tell the key's length either.
            if not hmac.compare_digest(_hashed(key.strip()), self._key_hash):
                self._refused.give("wrong key")
                raise Failure(HTTPStatus.UNAUTHORIZED, "That is not this site's API key.")
        return await handler(request)

    async def _describe(self, request: web.Request) -> web.Response:
        return json_response(describe_api())

    async def _open_room(self, request: web.Request) -> web.Response:
        room = await self._desk.open_room(read_order(await _body(request)), _idempotency_key(request))
        response = json_response({"room": room}, HTTPStatus.CREATED)
        response.headers["Location"] = f"/v1/rooms/{room}"
        return response

    async def _read_room(self, request: web.Request) -> web.Response:
        return json_response(await self._desk.read_room(request.match_info["room"]))

    async def _close_room(self, request: web.Request) -> web.Response:
        await self._desk.close_room(request.match_info["room"])
        return web.Response(status=HTTPStatus.NO_CONTENT)

    async def _read_match(self, request: web.Request) -> web.Response:
        return json_response(await self._desk.read_match(request.match_info["replay"]))


async def _count(request: web.Request, response: web.StreamResponse) -> None:
    metrics.api_requests.labels(response.status).inc()


async def _body(request: web.Request) -> bytes:
    too_large = Failure(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"The body is over {LARGEST_BODY // 1024} KiB.")
    if (request.content_length or 0) > LARGEST_BODY:
        raise too_large
    if request.headers.get("Content-Encoding", "identity").lower() != "identity":
        raise Failure(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "Send the body without a Content-Encoding.")
    try:
        async with asyncio.timeout(BODY_SECONDS):
            body = await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except TimeoutError:
        raise Failure(
            HTTPStatus.REQUEST_TIMEOUT, f"The body did not arrive within {BODY_SECONDS} s."
        ) from None
    except (web.RequestPayloadError, HttpProcessingError, ConnectionError):
        raise Failure(HTTPStatus.BAD_REQUEST, "The body was cut off, or its chunks are broken.") from None
    if len(body) > LARGEST_BODY:
        raise too_large
    if not body:
        raise Failure(HTTPStatus.BAD_REQUEST, "The body is empty. It must be JSON with “game” and “seats”.")
    return body


def _idempotency_key(request: web.Request) -> str | None:
    match [key.strip(" \t") for key in request.headers.getall("Idempotency-Key", ())]:
        case []:
            return None
        case [key] if len(key) <= LONGEST_IDEMPOTENCY_KEY and re.fullmatch(IDEMPOTENCY_KEY, key):
            # The header's specification puts a key between quotes, and most clients do not.
            return re.sub('^"(.+)"$', r"\1", key)
    raise Failure(
        HTTPStatus.BAD_REQUEST,
        f"Send one Idempotency-Key, of 1 to {LONGEST_IDEMPOTENCY_KEY} printable ASCII characters.",
    )


def read_key(key: str | None) -> str:
    key = (key or "").strip()
    if not key:
        raise StartupError(f"--api-port needs a key in SPOREFIELD_API_KEY. {_MAKE_ONE}")
    if len(key) < SHORTEST_KEY:
        raise StartupError(
            f"SPOREFIELD_API_KEY is too short: it needs {SHORTEST_KEY} characters. {_MAKE_ONE}"
        )
    if not (key.isascii() and key.isprintable()):
        raise StartupError(f"SPOREFIELD_API_KEY must be printable ASCII, as it goes in a header. {_MAKE_ONE}")
    return key


def _hashed(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="surrogateescape")).digest()
