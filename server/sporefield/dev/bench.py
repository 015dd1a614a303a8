"""The workbench's match: a private room of the real site, in which the author holds every seat."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import SystemRandom
from typing import Any

from sporefield.client import Client, ClientError
from sporefield.dev import clock, display
from sporefield.dev.messages import (
    Back,
    Notice,
    Open,
    Order,
    Pause,
    Play,
    Report,
    Restart,
    Resume,
    Setup,
    Skip,
    Status,
)
from sporefield.dev.problems import problem_of
from sporefield.dev.rewind import before_last_move, describe_stop, is_move, rewind
from sporefield.dev.rooms import RoomStore, StoredRoom
from sporefield.engine import Game, Refused
from sporefield.room.catalog import complete_settings, read_level
from sporefield.room.halted import HaltedMachine, restore_room
from sporefield.room.ids import PRIVATE_CODE, new_id
from sporefield.room.machine import Change, RoomMachine, new_room
from sporefield.room.options import read_options
from sporefield.room.state import Person
from sporefield.room.versions import allowed_settings
from sporefield.service.clock import now_ms
from sporefield.service.watchdog import watchdog
from sporefield.store.rooms.entries import Head

WATCHER = "Watcher"
LOOK_SECONDS = 0.1
REST_FACTOR = 4
"""Showing a long match in real time must leave the node most of its time for playing it."""
TRIES = 20
"""For a change to a match that keeps moving."""


class Bench:
    def __init__(
        self, game: Game, url: str, rooms: RoomStore, setup: Setup, tell: Callable[[Report], None]
    ) -> None:
        self._game, self._url, self._rooms, self._setup, self._tell = game, url, rooms, setup, tell
        self._clients: dict[str, Client] = {}
        """They keep every seat online, whatever the browser does."""
        self._shown: Head | None = None

    async def run(self, orders: "asyncio.Queue[Order]") -> None:
        if self._setup.room is not None:
            orders.put_nowait(Open())
        spent = 0.0
        while True:
            order = None
            with suppress(TimeoutError):
                order = await asyncio.wait_for(orders.get(), max(LOOK_SECONDS, REST_FACTOR * spent))
            began = time.process_time()
            await self._attempt(order)
            spent = 0 if order else time.process_time() - began

    async def _attempt(self, order: Order | None) -> None:
        for work in (partial(self._obey, order), self._show):
            try:
                await work()
            except (Refused, ClientError) as refusal:
                self._tell(Notice(refusal.message))
            except asyncio.CancelledError:
                raise
            except BaseException as failure:  # A game's code may raise anything, even `SystemExit`.
                self._tell(problem_of("The workbench could not do that", failure))

    async def _obey(self, order: Order | None) -> None:
        if order is not None:
            self._shown = None
        match order:
            case Open():
                await self._open()
            case Restart():
                await self._restart(order.settings, order.options)
            case Back():
                await self._back(order.steps)
            case Play():
                await self._play(order.seat, order.level)
            case Resume():
                await self._resume()
            case Pause():
                await self._set_clock(partial(clock.set_paused, paused=order.paused))
            case Skip():
                await self._set_clock(clock.skip)

    async def _read(self) -> StoredRoom | None:
        return await self._rooms.read(self._setup.room) if self._setup.room else None

    async def _client(self, name: str) -> Client:
        if name not in self._clients:
            tokens = self._setup.tokens
            try:
                client = await Client(self._url, name=name, token=tokens.get(name)).connect()
            except ClientError:  # The author has deleted this player, in its own page.
                client = await Client(self._url, name=name).connect()
            self._clients[name], tokens[name] = client, client.token or ""
        return self._clients[name]

    async def _act(self, seat: int, **action: object) -> None:
        client = await self._client(_name(seat))
        await client.request("act", room=self._setup.room, action=action)

    async def _enter(self, code: str, seats: int) -> None:
        for name in (*map(_name, range(seats)), WATCHER):
            client = await self._client(name)
            if code not in client.rooms:
                await client.join(code, watch=True)

    async def _open(self) -> None:
        room = await self._read()
        if room is None or room.machine.position.phase == ["lobby"]:
            await self._restart(None, None)
        else:
            await self._enter(room.machine.state.code, len(room.machine.state.seats))

    async def _restart(
        self, settings: dict[str, Any] | None, options: dict[int, dict[str, Any]] | None
    ) -> None:
        """What the author has just chosen is checked. Earlier choices are kept as far as they still fit."""
        game, setup, former = self._game, self._setup, self._setup.room
        if settings is not None:
            defaults, chosen = complete_settings(game, {}), complete_settings(game, settings)
            picked = {seat: read_options(game, one) for seat, one in (options or {}).items()}
            # A setting that is left at its default follows that default when it is edited.
            setup.settings = {name: value for name, value in chosen.items() if value != defaults.get(name)}
            setup.options = picked
        settings = allowed_settings(game, setup.settings)
        seats = range(settings["seats"])
        setup.levels = {s: level for s, level in setup.levels.items() if s in seats and level in game.levels}
        people = [Person((await self._client(_name(seat))).player, _name(seat)) for seat in seats]

        now, paused = await self._rooms.clock()
        if (room := await self._read()) and clock.is_paused(room.machine, now):
            now += clock.LONGEST_PAUSE_MS
        code = new_id(SystemRandom(), PRIVATE_CODE, 0)
        state = new_room(
            code, game, settings, people, now=now, secret=secrets.randbits(63), private=True, paused=paused
        )
        state.extras.unattended = True  # One person plays every seat, so nobody is kept waiting.
        for seat, person in enumerate(people):
            state.seat(seat).ai = setup.levels.get(seat)
            if seat in setup.options:
                state.extras.options[person.player] = setup.options[seat]
        machine = RoomMachine.open(state)
        if not await self._rooms.replace(None, machine, [machine.touch(now)]):
            raise Refused("The room could not be opened. Try again.")
        setup.room, setup.held_at = code, None
        try:
            await self._enter(code, len(seats))
            for seat in seats[1:]:
                await self._act(seat, type="ready")
            await self._act(0, type="start")
        finally:
            await self._show()  # First, so that no page is still in the former room when it closes.
            await self._close(former)

    async def _close(self, code: str | None) -> None:
        while code and (room := await self._rooms.read(code)):
            now, _ = await self._rooms.clock()
            closing = HaltedMachine(room.machine.tree.snapshot)
            await self._rooms.replace(room, closing, [closing.close(now)])

    async def _back(self, keep: int | None) -> None:
        for _ in range(TRIES):
            room = await self._read()
            tape = await self._rooms.tape(room) if room else None
            if room is None or tape is None:
                raise Refused("There is no match to step back in.")
            state = room.machine.state
            if [seat and seat.player for seat in state.seats] != [one.player for one in tape.entrants]:
                raise Refused("The seats have changed since that match, so it cannot step back. Restart it.")
            if allowed_settings(self._game, state.settings)["seats"] != len(state.seats):
                raise Refused("The game no longer allows that number of seats. Restart it.")
            steps = tape.steps[: before_last_move(tape.steps) if keep is None else max(keep, 0)]
            now, state.paused = await self._rooms.clock()
            # An AI would make its move again at once.
            rewound = rewind(room.machine, self._game, replace(tape, steps=steps), now, hold_ai=True)
            if await self._rooms.replace(room, rewound.machine, rewound.changes):
                break
        else:
            raise Refused("The match moves too fast to step back. Take the AI out of a seat first.")
        self._setup.held_at = sum(map(is_move, steps[: rewound.kept]))
        if (cause := rewound.stopped_by) is not None:
            self._tell(Notice(f"The match went further back. {describe_stop(rewound, steps)}"))
            if not isinstance(cause, Refused):
                self._tell(problem_of("The next step fails under the new code", cause))

    async def _set_clock(self, change: Callable[[RoomMachine, int], list[Change]]) -> None:
        for _ in range(TRIES):
            room = await self._read()
            if room is None:
                raise Refused("There is no match.")
            now, _ = await self._rooms.clock()
            with watchdog:
                machine = restore_room(room.machine.tree.snapshot)
                if isinstance(machine, HaltedMachine):
                    raise Refused("The clock of a halted match stands still already.")
                changes = change(machine, now)
            if await self._rooms.replace(room, machine, changes, log="continue"):
                return
        raise Refused("The match moves too fast for that. Take the AI out of a seat first.")

    async def _play(self, seat: int, level: str | None) -> None:
        room = await self._read()
        if room is None or not 0 <= seat < len(room.machine.state.seats):
            raise Refused(f"There is no seat {seat}.")
        level = level and read_level(self._game, level)
        if room.machine.state.extras.halt is None and self._setup.held_at is None:
            await self._act(seat, type="autoplay", level=level)
        self._setup.levels.pop(seat, None)
        if level:
            self._setup.levels[seat] = level
            if self._setup.held_at is not None:
                await self._resume()

    async def _resume(self) -> None:
        self._setup.held_at = None
        for seat, level in self._setup.levels.items():
            await self._act(seat, type="autoplay", level=level)

    async def _show(self) -> None:
        setup = self._setup
        if setup.room is None or await self._rooms.head(setup.room) == self._shown:
            return
        room = await self._read()
        if room is None:
            self._shown = Head(0, 0)
            self._tell(Status(setup, None))
            return
        self._shown, state = room.head, room.machine.state
        tape = await self._rooms.tape(room)
        steps = tape.steps if tape else []
        if state.recording and not state.extras.halt:
            if setup.held_at is None:  # A seat's own page can turn autoplay on and off too.
                setup.levels = {index: seat.ai for index, seat in state.people() if seat.ai}
            elif sum(map(is_move, steps)) > setup.held_at:
                await self._resume()
        log = await self._rooms.log(setup.room, display.MOST_LINES)
        self._tell(Status(setup, display.show(self._game, room.machine.tree.snapshot, steps, log, now_ms())))


def _name(seat: int) -> str:
    return f"Seat {seat}"
