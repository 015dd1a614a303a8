"""One TCP connection, on the I/O-free core of websockets.

That library's asyncio server cannot close on a peer that never reads: its close waits for a write that never
ends. This layer limits what may stay unsent, and puts a deadline on every stage.
"""

from __future__ import annotations

import asyncio
import logging
import socket
from contextlib import suppress
from http import HTTPStatus
from typing import TYPE_CHECKING, cast

from websockets.frames import Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from sporefield.protocol.codec import MAX_FRAME, join_messages
from sporefield.protocol.messages import Close
from sporefield.service import metrics
from sporefield.service.session import Session
from sporefield.web import http, upgrade
from sporefield.web.frames import binary_frame, lone_message, received_size
from sporefield.web.request import BadRequest, RequestReader

if TYPE_CHECKING:
    from sporefield.web.server import Server

REQUEST_SECONDS = 10
HELLO_SECONDS = 10
PING_SECONDS = 15
SILENT_PINGS = 2
CLOSE_SECONDS = 3
RESPONSE_SECONDS = 30
MOST_UNSENT = 1024 * 1024
KERNEL_BUFFER = 64 * 1024
"""Left alone, the kernel would hide megabytes of a slow reader's backlog."""
PARSE_AT_ONCE = 16 * 1024

log = logging.getLogger(__name__)


class Connection(asyncio.Protocol):
    __slots__ = (
        "_counted",
        "_fragments",
        "_large",
        "_open",
        "_outbox",
        "_partial",
        "_peer",
        "_reader",
        "_server",
        "_silence",
        "_timer",
        "_transport",
        "_wire",
        "session",
    )

    def __init__(self, server: Server) -> None:
        self._server = server
        self._reader: RequestReader | None = RequestReader()
        """It is there until the request has been answered."""
        self._wire = ServerProtocol(state=State.OPEN, max_size=MAX_FRAME, logger=upgrade.quiet)
        self.session: Session | None = None
        self._open = False
        self._partial = 0
        """Bytes that the parser has been given, and has not yet made into frames."""
        self._outbox: list[bytes] = []
        self._fragments: list[Frame] | None = None
        self._counted: str | None = None
        self._silence = self._large = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._timer = asyncio.get_running_loop().call_later(REQUEST_SECONDS, self._time_out)
        self._server.connections.add(self)
        self._peer = str((transport.get_extra_info("peername") or ("",))[0])
        visitors = self._server.visitors
        if not visitors.is_proxy(self._peer) and (refusal := self._admit(visitors.address(self._peer))):
            self._respond(refusal, CLOSE_SECONDS)

    def data_received(self, data: bytes) -> None:
        self._silence = 0
        between_messages = self._open and not self._partial and self._fragments is None
        if between_messages and (payload := lone_message(data)) is not None:
            assert self.session is not None
            self.session.receive(payload)
        elif self._reader is not None:
            self._read_request(self._reader, data)
        elif self.session is not None:
            self._read_frames(data)

    def eof_received(self) -> None:
        if self._reader is not None and self._reader.begun:
            self._respond(http.text(HTTPStatus.BAD_REQUEST, "The request ended before its blank line."))

    def _read_frames(self, data: bytes) -> None:
        # In pieces, so that a flood is cut off before all of it has been parsed.
        for start in range(0, len(data), PARSE_AT_ONCE):
            if not self._transport.is_closing():
                self._parse(data[start : start + PARSE_AT_ONCE])

    def _parse(self, data: bytes) -> None:
        wire = self._wire
        wire.receive_data(data)
        self._partial += len(data)
        for event in wire.events_received():
            if self._open and isinstance(event, Frame):
                self._receive(event)
                self._partial -= received_size(event)
        self._write_control()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._shut()
        self._server.connections.discard(self)
        if self._counted is not None:
            self._server.node.limits.release(self._counted)
        if self.session is not None:
            metrics.connections.dec()
        upgrade.free(self._wire)
        self.session = None

    def send(self, message: bytes) -> None:
        """Everything sent in one loop tick goes out as one frame."""
        if self._open:
            if not self._outbox:
                self._server.flush_soon(self)
            self._outbox.append(message)

    def flush(self) -> None:
        if not self._outbox:
            return
        frame = binary_frame(join_messages(self._outbox))
        self._outbox.clear()
        if not self._transport.is_closing() and self._keeps_up():
            if len(frame) > self._large:
                self._large = len(frame)
            self._transport.write(frame)

    def close(self, code: int, reason: str, linger: float = 0) -> None:
        """The player stays online for `linger` seconds more, which is time to reach another node."""
        if not self._open:
            return
        self.flush()
        self._shut(linger)
        if self._wire.state is State.OPEN:
            self._wire.send_close(code, reason)
        self._write_control()
        self._set_deadline(CLOSE_SECONDS)

    def abort(self) -> None:
        self._transport.abort()

    def _keeps_up(self) -> bool:
        unsent = self._transport.get_write_buffer_size()
        if not unsent:
            self._large = 0
        elif unsent > MOST_UNSENT + self._large:  # One large reply, such as a long replay, is no backlog.
            metrics.dropped.labels("slow_reader").inc()
            self._shut()
            self._transport.abort()
            return False
        return True

    def _receive(self, frame: Frame) -> None:
        session, opcode = self.session, frame.opcode
        assert session is not None
        if opcode is Opcode.BINARY and frame.fin:
            session.receive(bytes(frame.data))
        elif opcode not in (Opcode.BINARY, Opcode.TEXT, Opcode.CONT):
            session.spend()
        elif frame.fin:
            frames, self._fragments = [*(self._fragments or ()), frame], None
            binary = frames[0].opcode is Opcode.BINARY
            session.receive(b"".join(part.data for part in frames) if binary else None)
        else:
            session.spend()
            self._fragments = self._fragments or []
            if frame.data or not self._fragments:
                self._fragments.append(frame)

    def _admit(self, address: str) -> Response | None:
        if complaint := self._server.node.limits.admit(address):
            metrics.dropped.labels("too_many").inc()
            return http.text(HTTPStatus.TOO_MANY_REQUESTS, complaint)
        self._counted = address
        return None

    def _read_request(self, reader: RequestReader, data: bytes) -> None:
        try:
            if (whole := reader.read(data)) is None:
                return
            request, rest = whole
            response = self._answer(request)
        except BadRequest as error:
            self._respond(http.text(error.status, str(error)), CLOSE_SECONDS)
            return
        except Exception:
            log.exception("answering an HTTP request failed")
            self._respond(http.text(HTTPStatus.INTERNAL_SERVER_ERROR, "The server failed. Its log says why."))
            return
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            self._open_socket(request, response)
            self._read_frames(rest)
        else:
            if request.method == "HEAD":
                response.body = b""
            self._respond(response)

    def _answer(self, request: Request) -> Response:
        server, path = self._server, request.path.partition("?")[0]
        node, visitors = server.node, server.visitors
        if path == "/whoami" and request.method in ("GET", "HEAD"):
            trail = visitors.trail(self._peer, request.headers)
            _, port, *_ = self._transport.get_extra_info("peername") or ("", 0)
            return http.whoami(trail, visitors.trusts(trail.address), port)
        if path != "/ws":
            return http.answer(request, path, node.trouble, server.page, server.game_pages)
        if node.draining:
            return http.text(HTTPStatus.SERVICE_UNAVAILABLE, "This node is restarting.")
        response = upgrade.handshake(request, self._peer, visitors)
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS and self._counted is None:
            return self._admit(visitors.address(self._peer, request.headers)) or response
        return response

    def _open_socket(self, request: Request, response: Response) -> None:
        server, transport = self._server, self._transport
        self._reader = None
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, KERNEL_BUFFER)
        transport.write(response.serialize())
        address = server.visitors.address(self._peer, request.headers)
        self._open, self.session = True, server.site.open_session(self, address)
        metrics.connections.inc()
        self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(HELLO_SECONDS, self._check_on_peer)

    def _time_out(self) -> None:
        complaint = f"No whole request came within {REQUEST_SECONDS} seconds."
        self._respond(http.text(HTTPStatus.REQUEST_TIMEOUT, complaint), CLOSE_SECONDS)

    def _respond(self, response: Response, seconds: float = RESPONSE_SECONDS) -> None:
        """The connection's only response. Whatever else the peer sends is read and dropped."""
        self._reader = None
        if not self._transport.is_closing():
            self._transport.write(response.serialize())
        self._end_stream(seconds)

    def _end_stream(self, seconds: float) -> None:
        """Half-closed until the peer hangs up: closing with unread input would reset our last words."""
        self._shut()
        self._set_deadline(seconds)
        if not self._transport.is_closing():
            with suppress(OSError):  # The peer has gone already.
                self._transport.write_eof()

    def _write_control(self) -> None:
        """What the protocol itself has to say: a ping or pong, a close, the end of the stream."""
        transport = self._transport
        for data in self._wire.data_to_send():
            if transport.is_closing() or not self._keeps_up():
                return
            if data:
                transport.write(data)
            else:
                self._end_stream(CLOSE_SECONDS)

    def _check_on_peer(self) -> None:
        assert self.session is not None
        if not self.session.player and not self.session.busy:
            metrics.dropped.labels("no_hello").inc()
            self.close(Close.LIMIT, f"No hello within {HELLO_SECONDS} seconds.")
        elif self._silence >= SILENT_PINGS:
            metrics.dropped.labels("silent").inc()
            self._transport.abort()
        elif self._open:
            self._timer = asyncio.get_running_loop().call_later(PING_SECONDS, self._check_on_peer)
            if self._silence:
                self._wire.send_ping(b"")
                self._write_control()
            self._silence += 1

    def _set_deadline(self, seconds: float) -> None:
        self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._transport.abort)

    def _shut(self, linger: float = 0) -> None:
        """No more messages either way. The session ends in a tick of its own, never in mid-broadcast."""
        if self._open and self.session is not None:
            self._open = False
            self._outbox.clear()
            asyncio.get_running_loop().call_soon(self._server.site.end_session, self.session, linger)
