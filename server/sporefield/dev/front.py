"""The one port of `sporefield dev`: the workbench under /dev/, and the node behind every other path."""

import asyncio
from contextlib import suppress
from pathlib import Path

import aiohttp
import msgspec
from aiohttp import WSCloseCode, web
from aiohttp.typedefs import Handler

from sporefield.dev.board import NoticeBoard
from sporefield.dev.messages import Back, Order, Problem, Restart
from sporefield.dev.reloader import Reloader
from sporefield.web.origins import read_origin
from sporefield.web.page import is_screen

FILES = Path(__file__).with_name("workbench")
LARGEST_ORDER = 64 * 1024

_OWN_NAMES = ("localhost", "127.0.0.1", "::1")
_FORWARDING = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via")
_ONE_HOP = {"connection", "content-length", "transfer-encoding", "upgrade", "keep-alive"}
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_SCRIPT = b'<script src="/dev/site.js"></script>'
_NO_GAME = (
    b'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>No game</title>'
    b'<link rel="icon" href="data:,"></head>'
    b'The game does not load. <a href="/dev/">The workbench</a> says why.'
)


def is_local(request: web.Request) -> bool:
    """A name of another site may resolve to this machine, and a tunnel brings strangers from it."""
    own = read_origin(f"http://{request.headers.get('Host', '')}")
    return bool(own and own.host in _OWN_NAMES) and not any(name in request.headers for name in _FORWARDING)


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.path == "/dev" or request.path.startswith("/dev/"):
        origin = request.headers.get("Origin")
        own = origin is None or read_origin(origin) == read_origin(f"http://{request.host}")
        if not (own and is_local(request)):
            raise web.HTTPForbidden(text="The workbench is only for its own page, opened at localhost.\n")
    return await handler(request)


class Front:
    def __init__(self, reloader: Reloader, board: NoticeBoard, session: aiohttp.ClientSession) -> None:
        self._reloader, self._board, self._session = reloader, board, session
        self._files = {path.name: path for path in FILES.iterdir()}
        self.app = web.Application(middlewares=[_guard])
        self.app.add_routes(
            [
                web.get("/dev", self._to_workbench),
                web.get("/dev/ws", self._workbench_socket),
                web.get("/dev/seat", self._seat),
                web.get("/dev/{name:[^/]*}", self._file),
                web.get("/healthz", self._health),
                web.get("/ws", self._site_socket),
                web.route("*", "/{path:.*}", self._site),
            ]
        )

    async def _to_workbench(self, request: web.Request) -> web.Response:
        raise web.HTTPFound("/dev/")

    async def _file(self, request: web.Request) -> web.Response:
        path = self._files.get(request.match_info["name"] or "index.html")
        if path is None or path.suffix not in _TYPES:
            raise web.HTTPNotFound(text="There is no such page.\n")
        return web.Response(
            body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8", headers=_HEADERS
        )

    async def _health(self, request: web.Request) -> web.Response:
        await self._reloader.port()
        return web.Response(text="ok\n", headers={"Cache-Control": "no-store"})

    async def _workbench_socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(max_msg_size=LARGEST_ORDER, compress=False)
        await socket.prepare(request)
        posting = asyncio.create_task(self._post(socket, "site" in request.query))
        try:
            async for message in socket:
                if message.type is aiohttp.WSMsgType.TEXT:
                    await self._obey(message.data)
        finally:
            posting.cancel()
        return socket

    async def _obey(self, text: str) -> None:
        try:
            order = msgspec.json.decode(text, type=Order | Problem)
            msgspec.msgpack.encode(order)
        except (msgspec.DecodeError, RecursionError, OverflowError) as error:
            self._board.notice(f"The workbench cannot do that: {error}")
            return
        if isinstance(order, Problem):
            self._board.problem(order)
            return
        if isinstance(order, Restart | Back):
            self._board.clear()
        await self._reloader.order(order)

    async def _post(self, socket: web.WebSocketResponse, for_site: bool) -> None:
        board, sent = self._board, b""
        with suppress(ConnectionError):
            while True:
                changed = board.changed
                news = msgspec.json.encode(board.for_site() if for_site else board.for_workbench())
                if news != sent:
                    await socket.send_str((sent := news).decode())
                await changed.wait()

    async def _seat(self, request: web.Request) -> web.Response:
        """The site's own page, which here alone may stand in a frame."""
        response = await self._fetch(request, "/")
        policy = response.headers.get("Content-Security-Policy", "frame-ancestors 'none'")
        response.headers["Content-Security-Policy"] = policy.replace("ancestors 'none'", "ancestors 'self'")
        return response

    async def _site(self, request: web.Request) -> web.Response:
        return await self._fetch(request, request.rel_url.raw_path_qs)

    async def _fetch(self, request: web.Request, path: str) -> web.Response:
        injects = is_screen(path.partition("?")[0]) and is_local(request)
        dropped = _ONE_HOP | ({"accept-encoding", "if-none-match"} if injects else set())
        headers = [(name, value) for name, value in request.headers.items() if name.lower() not in dropped]
        response = None
        for _ in range(2):  # A reload may end the node in mid-answer.
            if response is None and (port := await self._reloader.port()) is not None:
                with suppress(aiohttp.ClientError):
                    response = await self._ask(request.method, port, path, headers)
        if response is None:
            if not injects:
                return web.Response(status=503, text="The game does not load.\n")
            response = web.Response(status=503, body=_NO_GAME, content_type="text/html")
        if injects and isinstance(response.body, bytes):
            response.body = response.body.replace(b"<head>", b"<head>" + _SCRIPT, 1)
            # `sporefield serve` may be next on this port, and must not find this copy good.
            response.headers.popall("ETag", None)
            response.headers["Cache-Control"] = "no-store"
        return response

    async def _ask(self, method: str, port: int, path: str, headers: list[tuple[str, str]]) -> web.Response:
        url = f"http://127.0.0.1:{port}{path}"
        method = "GET" if method == "HEAD" else method  # aiohttp leaves the body out, and gives its length.
        async with self._session.request(method, url, headers=headers, allow_redirects=False) as answer:
            kept = [(name, value) for name, value in answer.headers.items() if name.lower() not in _ONE_HOP]
            return web.Response(status=answer.status, headers=kept, body=await answer.read())

    async def _site_socket(self, request: web.Request) -> web.StreamResponse:
        client = web.WebSocketResponse(compress=False)
        if not client.can_prepare(request).ok or (port := await self._reloader.port()) is None:
            return await self._site(request)
        headers = {name: request.headers[name] for name in ("Host", "Origin") if name in request.headers}
        try:
            node = await self._session.ws_connect(
                f"ws://127.0.0.1:{port}/ws", headers=headers, max_msg_size=0
            )
        except aiohttp.ClientError as error:
            refused = isinstance(error, aiohttp.WSServerHandshakeError) and error.status == 403
            raise (web.HTTPForbidden if refused else web.HTTPServiceUnavailable)() from None
        async with node:
            await client.prepare(request)
            relays = [asyncio.create_task(_relay(*ends)) for ends in ((client, node), (node, client))]
            try:
                done, _ = await asyncio.wait(relays, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for relay in relays:
                    relay.cancel()
            await asyncio.wait(relays)
            # A node that was killed says nothing. This code has its clients come back at once.
            said = relays[1].result() if relays[1] in done else None
            code, reason = said or (WSCloseCode.SERVICE_RESTART, "The game is being reloaded.")
            await client.close(code=code, message=reason.encode())
        return client


Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse


async def _relay(source: Socket, sink: Socket) -> tuple[int, str] | None:
    """Returns the code and the reason with which `source` closed, if it did."""
    with suppress(ConnectionError):
        while True:
            message = await source.receive()
            if message.type is aiohttp.WSMsgType.BINARY:
                await sink.send_bytes(message.data)
            elif message.type is aiohttp.WSMsgType.TEXT:
                await sink.send_str(message.data)
            else:
                return (
                    (message.data, message.extra or "") if message.type is aiohttp.WSMsgType.CLOSE else None
                )
    return None
