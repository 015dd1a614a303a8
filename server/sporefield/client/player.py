"""One player's presence on a server, across any number of sockets and nodes."""

from __future__ import annotations

import asyncio
import contextlib
import inspect
import logging
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from typing import Any, Self

from websockets.exceptions import WebSocketException
from websockets.frames import CloseCode

from sporefield.client.address import read_address
from sporefield.client.errors import ClientError, connection_trouble, no_longer_in
from sporefield.client.room import Room, new_key
from sporefield.client.wire import Dropped, Message, Wire
from sporefield.protocol.lean import expand

log = logging.getLogger("sporefield.client")

RATE_LIMITED_TRIES = 7
"""Some limits, such as that on a player's rooms, do not pass by waiting."""

_PASSING = ("unavailable", "rate_limited")
_FAREWELLS = {4001: "This player was deleted.", 4003: "This player was banned."}
_STEADY = 1
"""Seconds after which a connection counts as good, and the back-off starts again from nothing."""


def _back_off(first: float, longest: float = 4) -> Iterator[float]:
    while True:
        yield first * random.uniform(0.5, 1)
        first = min(2 * first, longest)


class Client:
    """Use it with `async with`, or call `connect` and `close`.

    `urls` is one address, or several nodes of one service; an invite link will do. `token` resumes a player.
    `jwt` signs a user in. It may be a function that gives a fresh one whenever a sign-in has ended.
    A call waits for the server for `patience` seconds (None: for ever) before it fails as `unavailable`.
    A link is pinged every `heartbeat` seconds, and given up if the answer takes as long again.
    The first connection fails once each address has, unless `wait_for_server` is true.
    """

    def __init__(
        self,
        urls: str | Sequence[str],
        *,
        name: str | None = None,
        token: str | None = None,
        jwt: str | Callable[[], str | Awaitable[str]] | None = None,
        bot: bool = False,
        patience: float | None = 60,
        heartbeat: float = 5,
        wait_for_server: bool = False,
    ) -> None:
        self._addresses = [read_address(url) for url in ([urls] if isinstance(urls, str) else urls or [""])]
        self.player = ""
        self.name = name
        self.token = token
        self.user: str | None = None
        """The `sub` of a player who has signed in."""
        self._jwt = jwt
        self.rooms: dict[str, Room] = {}
        self.connections = 0
        """How many sockets have been greeted so far."""
        self._bot, self._patience, self._heartbeat = bot, patience, heartbeat
        self._wait_for_server = wait_for_server
        self._untried = len(self._addresses)
        self._clock_offset = 0.0
        self._observers: list[Callable[[Message], object]] = []
        self._wire: Wire | None = None
        self._settled = asyncio.Event()
        """Set while there is a greeted socket, and once the client has ended."""
        self._ended: ClientError | None = None
        self._keeper: asyncio.Task[None] | None = None
        self._rejoining: dict[Room, asyncio.Task[None]] = {}
        self._trouble = "no answer"

    async def __aenter__(self) -> Self:
        return await self.connect()

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def url(self) -> str:
        """The socket that is in use, or is being tried."""
        return self._addresses[0].socket

    @property
    def connected(self) -> bool:
        return self._wire is not None

    @property
    def now(self) -> int:
        """The server's time in Unix milliseconds."""
        return round(time.monotonic() * 1000 + self._clock_offset)

    async def connect(self) -> Self:
        self._keeper = self._keeper or asyncio.create_task(self._keep_connected())
        try:
            async with asyncio.timeout(self._patience):
                await self._greeted()
        except BaseException as error:
            await self.close()
            if isinstance(error, TimeoutError):
                raise self._not_connected() from None
            raise
        return self

    async def close(self) -> None:
        """Hang up. Seats are kept, and `token` can resume them."""
        self._end(ClientError("closed", "This client has been closed."))
        if self._keeper:
            self._keeper.cancel()
            await asyncio.wait([self._keeper])

    def observe(self, observer: Callable[[Message], object]) -> Callable[[], None]:
        """Call `observer` with every message from the server, once it is applied. Returns a way to stop.

        If it raises, the client ends, with that error as the cause.
        """
        self._observers.append(observer)
        return lambda: self._observers.remove(observer)

    async def create(
        self,
        game: str,
        settings: Mapping[str, Any] | None = None,
        *,
        private: bool = False,
        key: str | None = None,
    ) -> Room:
        """Open one room, however often the request has to be sent. You are its host, in seat 0."""
        fields = {"game": game, "settings": dict(settings or {}), "private": private, "key": key or new_key()}
        return await self._enter("create", **fields)

    async def join(self, room: str | None = None, *, watch: bool = False) -> Room:
        """Join by code or link. Without one, join the room of the invite link given as an address."""
        room = room or next((address.room for address in self._addresses if address.room), None)
        if room is None:
            raise ClientError("bad_address", "The address names no room. An invite link ends in /r/<room>.")
        return await self._enter("join", room=room, watch=watch)

    async def request(self, kind: str, /, **fields: object) -> Message:
        """Send any request, again if need be, and return its `ok`. Fields that are None are left out."""
        request = {"type": kind} | {name: value for name, value in fields.items() if value is not None}
        if kind in ("create", "act"):
            request.setdefault("key", new_key())
        if kind == "sign_out":
            self._jwt = None
        pauses, tries = _back_off(0.2), 1
        async with self._patiently(kind):
            while True:
                try:
                    return await (await self._greeted()).call(request)
                except Dropped:
                    continue
                except ClientError as error:
                    tries += error.code == "rate_limited"
                    if error.code not in _PASSING or tries > RATE_LIMITED_TRIES or self._ended:
                        raise
                    self._trouble = error.message
                await asyncio.sleep(next(pauses))

    @contextlib.asynccontextmanager
    async def _patiently(self, kind: str) -> AsyncIterator[None]:
        """Every wait for the server stands in such a block."""
        try:
            async with asyncio.timeout(self._patience):
                yield
        except TimeoutError:
            message = f"Gave up on “{kind}” after {self._patience:g} s, outcome unknown: {self._trouble}"
            raise ClientError("unavailable", message) from None

    # Rooms.

    async def _enter(self, kind: str, /, **fields: object) -> Room:
        async with self._patiently(kind):
            while True:
                connections = self.connections
                code = (await self.request(kind, **fields))["room"]
                if code not in self.rooms:
                    await self.request("ping")  # If a state follows the reply, it comes before this answer.
                if code in self.rooms:
                    return self.rooms[code]
                if self.connections == connections:
                    raise no_longer_in(code, "you have left it, or it has closed")

    def _receive(self, item: object) -> None:
        message: Message = expand(item)
        kind = message.get("type")
        if kind == "state":
            code = message["room"]
            (self.rooms.get(code) or self.rooms.setdefault(code, Room(self, code)))._take(message)
        elif kind == "update":
            room = self.rooms.get(message["room"])
            if room and not room._take(message) and room not in self._rejoining and self._wire:
                self._start_rejoin(self._wire, room)
        elif kind == "left" and (room := self.rooms.get(message["room"])):
            room._end(message["reason"])
        elif kind == "renamed":
            self.name = message["name"]
        for observer in self._observers[:]:
            observer(message)

    def _start_rejoin(self, wire: Wire, room: Room) -> None:
        self._rejoining[room] = asyncio.create_task(self._rejoin(wire, room))

    async def _rejoin(self, wire: Wire, room: Room) -> None:
        pauses = _back_off(0.2)
        with contextlib.suppress(Dropped):
            while not room.left:
                seen = {"since": room.seq, "commit": room.commit}
                try:
                    # `watch` keeps a seat that is held, and takes back none that was given up meanwhile.
                    await wire.call({"type": "join", "room": room.code, "watch": True, **seen})
                    break
                except ClientError as error:
                    if error.code in _PASSING:
                        await asyncio.sleep(next(pauses))
                    else:
                        room._end("kicked" if error.code == "forbidden" else "closed")
        del self._rejoining[room]

    # The connection.

    async def _greeted(self) -> Wire:
        if self._keeper is None:
            raise ClientError("closed", "This client is not connected. Use “async with”, or call connect().")
        while not self._ended:
            if self._wire and not self._wire.reading.done():
                return self._wire
            self._settled.clear()
            await self._settled.wait()
        raise self._ended

    async def _keep_connected(self) -> None:
        pauses, failures = _back_off(0.1), 0
        try:
            while True:
                began, before = time.monotonic(), self.connections
                restarting = await self._hold_connection()
                if self.connections > before and (restarting or time.monotonic() - began > _STEADY):
                    pauses, failures = _back_off(0.1), 0
                else:
                    failures += 1
                self._addresses.append(self._addresses.pop(0))
                if failures % len(self._addresses) == 0 and (failures or not restarting):
                    await asyncio.sleep(next(pauses))
        except ClientError as error:
            self._end(error)
        except Exception as error:
            ended = ClientError("closed", f"The client has stopped on {error!r}.")
            ended.__cause__ = error
            self._end(ended)

    async def _hold_connection(self) -> bool:
        """Connect, and return when that is over: True if the node asked us to come back at once."""
        try:
            wire = await Wire.open(self.url, self._heartbeat, self._receive)
        except (OSError, WebSocketException) as error:
            self._note_failure(error)
            return False
        try:
            if await self._greet(wire):
                await asyncio.wait([wire.reading])
                self._trouble = wire.close_reason or "the connection was lost"
                log.info("Lost %s (%s); connecting again.", self.url, self._trouble)
        finally:
            self._wire = None
            for task in self._rejoining.values():
                task.cancel()
            self._rejoining.clear()
            await wire.close()
            wire.reading.result()
        if wire.close_code in _FAREWELLS:
            raise ClientError("forbidden", _FAREWELLS[wire.close_code])
        return wire.close_code == CloseCode.SERVICE_RESTART

    async def _greet(self, wire: Wire) -> bool:
        try:
            async with asyncio.timeout(4 * self._heartbeat):
                reply = await self._say_hello(wire)
        except (Dropped, TimeoutError) as error:
            self._note_failure(error)
            return False
        except ClientError as error:
            if error.code not in _PASSING:
                raise
            self._note_failure(error)
            return False
        self.player, self.name, self.token = reply["player"], reply["name"], reply["token"]
        self.user = reply.get("user")
        self._clock_offset = reply["now"] - time.monotonic() * 1000
        self.connections += 1
        # These tasks run before the requests that are waiting, so each room is joined before it is acted in.
        for room in self.rooms.values():
            self._start_rejoin(wire, room)
        self._wire = wire
        self._settled.set()
        return True

    async def _say_hello(self, wire: Wire) -> Message:
        # A name beside a token renames, which would undo a change made elsewhere since the first time.
        given = {"name": None if self.connections else self.name, "token": self.token}
        hello = {"type": "hello", "version": 1, "bot": self._bot, "lean": True}
        hello |= {name: value for name, value in given.items() if value}
        if self._jwt is None:
            return await wire.call(hello)
        if self.connections:  # By now the JWT may have run out, while the token that it gave has not.
            try:
                return await wire.call(hello)
            except ClientError as error:
                if error.code != "forbidden":
                    raise
        jwt = self._jwt() if callable(self._jwt) else self._jwt
        reply = await wire.call(hello | {"jwt": await jwt if inspect.isawaitable(jwt) else jwt})
        if "user" not in reply:  # An older server ignores the field, and lets in a guest.
            raise ClientError("forbidden", "This server did not sign you in: it has no accounts.")
        return reply

    def _note_failure(self, error: Exception) -> None:
        code, self._trouble = connection_trouble(error)
        if not (self.connections or self._wait_for_server or code == "unavailable"):
            self._untried -= 1
            if self._untried <= 0:
                raise self._not_connected(code) from error

    def _not_connected(self, code: str = "unreachable") -> ClientError:
        return ClientError(code, f"Could not connect to {self.url}: {self._trouble}")

    def _end(self, error: ClientError) -> None:
        self._ended = self._ended or error
        self._settled.set()
        for room in self.rooms.values():
            room._fail(self._ended)
