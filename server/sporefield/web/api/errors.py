"""Every failure of the API as `{code, message}`, even for a request that is not HTTP."""

import logging
from http import HTTPStatus

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from sporefield.engine import Refused
from sporefield.room.text import quoted
from sporefield.service.refusals import server_failed, server_full, store_unreachable
from sporefield.site.backend.desk import KeyReused
from sporefield.store.errors import StoreError, StoreFull

log = logging.getLogger(__name__)

CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    408: "timeout",
    413: "too_large",
    415: "unsupported_encoding",
    422: "key_reused",
    429: "rate_limited",
    500: "failed",
    503: "unavailable",
}
_STATUSES = {code: status for status, code in CODES.items()}


class Failure(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        self.status, self.message = status, message


def json_response(value: object, status: int = HTTPStatus.OK) -> web.Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    body = msgspec.json.encode(value)
    return web.Response(status=status, body=body, content_type="application/json", headers=headers)


def error_response(status: int, message: str) -> web.Response:
    response = json_response({"code": CODES[status], "message": message}, status)
    if status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif status == HTTPStatus.SERVICE_UNAVAILABLE:
        response.headers["Retry-After"] = "1"
    return response


@web.middleware
async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except Failure as failure:
        return error_response(failure.status, failure.message)
    except KeyReused as refusal:
        return error_response(HTTPStatus.UNPROCESSABLE_ENTITY, refusal.message)
    except Refused as refusal:
        # The other codes can only come from a game that failed.
        return error_response(_STATUSES.get(refusal.code, HTTPStatus.INTERNAL_SERVER_ERROR), refusal.message)
    except StoreError as error:
        cause = server_full() if isinstance(error, StoreFull) else store_unreachable()
        return error_response(HTTPStatus.SERVICE_UNAVAILABLE, cause.message)
    except web.HTTPNotFound:
        path = quoted(request.rel_url.raw_path.encode(errors="replace").decode())
        return error_response(
            HTTPStatus.NOT_FOUND, f"There is no route {path}. /openapi.json lists the routes."
        )
    except web.HTTPMethodNotAllowed as error:
        allowed = ", ".join(sorted(error.allowed_methods))
        response = error_response(error.status, f"This route takes {allowed}, not {error.method}.")
        response.headers["Allow"] = allowed
        return response


class Connection(web.RequestHandler):
    def handle_error(
        self,
        request: web.BaseRequest,
        status: int = 500,
        exc: BaseException | None = None,
        message: str | None = None,
    ) -> web.StreamResponse:
        """The library would answer in plain text, and log the bad line, which may hold the key."""
        if status == HTTPStatus.BAD_REQUEST:
            response = error_response(status, "The request is not plain HTTP, or its headers are too large.")
        else:
            log.error("the API failed on a request", exc_info=exc)
            response = error_response(HTTPStatus.INTERNAL_SERVER_ERROR, server_failed().message)
        response.force_close()
        return response

    async def finish_response(
        self, request: web.BaseRequest, resp: web.StreamResponse, start_time: float | None
    ) -> tuple[web.StreamResponse, bool]:
        if resp.status == HTTPStatus.EXPECTATION_FAILED:  # The library judges this before any middleware.
            resp = error_response(HTTPStatus.BAD_REQUEST, "The only Expect header allowed is “100-continue”.")
        return await super().finish_response(request, resp, start_time)
