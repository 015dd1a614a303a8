"""Plain HTTP answers: the page, health checks and refusals."""

import json
import re
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from sporefield.web import identity_cookie
from sporefield.web.game_pages import PREFIX, GamePages
from sporefield.web.page import Asset, Page, is_screen
from sporefield.web.visitors import Trail

_POLICY = "; ".join(
    [
        "default-src 'none'",
        *(f"{kind}-src 'self'" for kind in ("script", "style", "font", "media", "manifest", "connect")),
        "img-src 'self' data: blob:",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)
_ALWAYS = {
    "Connection": "close",
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    # A private room's code is in the address.
    "Referrer-Policy": "same-origin",
}


def text(status: HTTPStatus, message: str) -> Response:
    headers = {"Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store"}
    return _response(status, headers, f"{message}\n".encode())


def whoami(trail: Trail, trusted: bool, peer_port: int) -> Response:
    """How the node sees whoever asks. `sporefield doctor` judges a proxy by it."""
    seen = {
        "address": str(trail.address),
        "trusted": trusted,
        "believed": trail.believed,
        "ignored": trail.ignored,
        "port": peer_port,
    }
    headers = {"Content-Type": "application/json", "Cache-Control": "no-store"}
    return _response(HTTPStatus.OK, headers, json.dumps(seen).encode())


def answer(request: Request, path: str, trouble: str | None, page: Page, games: GamePages) -> Response:
    """`trouble` is why the node is not ready, if it is not."""
    if request.method not in ("GET", "HEAD"):
        response = text(HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD are served.")
        response.headers["Allow"] = "GET, HEAD"
        return response
    path = re.sub("//+", "/", path)
    if path == "/healthz":
        return text(HTTPStatus.OK, "ok")
    if path == "/readyz":
        return text(HTTPStatus.SERVICE_UNAVAILABLE, trouble) if trouble else text(HTTPStatus.OK, "ready")
    if path == identity_cookie.PATH:
        return _identity(request)
    if path.startswith(PREFIX):
        asset = games.find(path)
        return _serve(request, asset) if asset else text(HTTPStatus.NOT_FOUND, games.why_not(path))
    if asset := page.find(path):
        response = _serve(request, asset)
        if path == "/client.js":
            # A page of another origin can import a module only with this. Its socket still needs `--origin`.
            response.headers["Access-Control-Allow-Origin"] = "*"
        return response
    if is_screen(path):
        return text(
            HTTPStatus.SERVICE_UNAVAILABLE, "The page has not been built. In a checkout, use `make run`."
        )
    if page.index and _is_navigation(request) and not path.startswith("/assets/"):
        # The page says so itself, and takes a token out of the address as it does anywhere.
        return _send(request, page.index, HTTPStatus.NOT_FOUND, {"Cache-Control": "no-store"})
    return text(HTTPStatus.NOT_FOUND, "There is no such page.")


def _is_navigation(request: Request) -> bool:
    # Over plain HTTP, browsers send no `Sec-Fetch-Mode`.
    return any("text/html" in value.lower() for value in request.headers.get_all("Accept"))


def _identity(request: Request) -> Response:
    token, cookies = identity_cookie.exchange(request.headers)
    response = text(HTTPStatus.OK, token)
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    for cookie in cookies:
        response.headers["Set-Cookie"] = cookie  # This adds a line; it replaces none.
    return response


def _serve(request: Request, asset: Asset) -> Response:
    headers = {"Cache-Control": asset.cache_control, "ETag": asset.etag, "Vary": "Accept-Encoding"}
    if any(asset.etag in value for value in request.headers.get_all("If-None-Match")):
        return Response(304, "Not Modified", Headers(_ALWAYS | headers))
    return _send(request, asset, HTTPStatus.OK, headers)


def _send(request: Request, asset: Asset, status: HTTPStatus, headers: dict[str, str]) -> Response:
    headers = headers | {"Content-Type": asset.content_type}
    if len(asset.gzipped) < len(asset.body) and _accepts_gzip(request):
        return _response(status, headers | {"Content-Encoding": "gzip"}, asset.gzipped)
    return _response(status, headers, asset.body)


def _accepts_gzip(request: Request) -> bool:
    offers = ",".join(request.headers.get_all("Accept-Encoding")).lower().replace(" ", "").split(",")
    return any(offer.partition(";")[0] == "gzip" and offer.rstrip("0.") != "gzip;q=" for offer in offers)


def _response(status: HTTPStatus, headers: dict[str, str], body: bytes) -> Response:
    return Response(
        status, status.phrase, Headers(_ALWAYS | headers | {"Content-Length": str(len(body))}), body
    )
