"""`sporefield dev` as a real process, on a game that a test can edit."""

import http.client
import json
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from websockets.asyncio.client import connect

from tests.support.node import clean_environment
from tests.support.processes import Process
from tests.support.waiting import PATIENCE, async_wait_until

SPOREFIELD = Path(sys.executable).with_name("sporefield")

TALLY = {
    "tally.py": """
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

import helper
from sporefield.engine import Action, Actor, Event, Game, Level, Phase, Refused, Settings, Table

LABEL = Path("label.txt").read_text()


class Rules(Settings, frozen=True, kw_only=True):
    seats: Annotated[int, Meta(ge=2, le=3)] = 2
    goal: int = 100
    turn_ms: int = 0


class Team(Struct):
    red: bool = False
    lucky_charm: Literal["spy_glass", "old_boot"] = "spy_glass"


class Add(Action, frozen=True):
    number: int


class Added(Event):
    number: int


class Count(Struct):
    turn_ms: int
    goal: int
    total: int


class Turn(Phase["Match", int]):
    id = "turn"
    actions = (Add,)

    def initialize(self, seat):
        self.state = seat
        if self.parent.state.turn_ms:
            self.deadline = self.now + self.parent.state.turn_ms

    def on_deadline(self):
        self.apply_action(Actor("", self.state), Add(10))

    def waiting_for(self):
        return [self.state]

    def apply_action(self, actor, action):
        if actor.seat != self.state or action.number > 50:
            raise Refused("Not that.")
        count = self.parent.state
        count.total += helper.worth(action.number)
        self.emit(Added(action.number), to=[actor.seat])
        if count.total >= count.goal:
            self.table.finish([actor.seat], "goal")
        self.parent.set_child(Turn, (actor.seat + 1) % len(self.table.playing()))


class Match(Phase[Table, Count]):
    id = "match"
    child_phases = (Turn,)

    def initialize(self, rules):
        self.state = Count(rules.turn_ms, rules.goal, 0)
        self.set_child(Turn, 0)

    def view(self):
        return {"total": self.state.total, "label": LABEL, "red": self.table.seat(0).options.red}


def one(view, seed, budget):
    return Add(1)


def deep(view, seed, budget):
    return Add(7)


levels = {"one": Level(one), "deep": Level(deep, seconds=1, fallback="one")}
game = Game("tally", "Tally", Match, Rules, levels=levels, seat_options=Team, page=Path("page"))
""",
    "helper.py": "def worth(number):\n    return number * 1\n",
    "label.txt": "first",
    "page/index.js": "export const mount = () => ({ update() {}, unmount() {} }); // first\n",
}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


class Dev(Process):
    """Its output goes to a file in the folder that it watches, which must not set off a reload."""

    def __init__(self, folder, target, **variables):
        command = [SPOREFIELD, "dev", target, "--port", 0]
        variables.setdefault("TMPDIR", folder.parent)  # It removes abandoned folders there.
        super().__init__(command, folder / "dev.log", env=clean_environment(**variables), cwd=folder)

    def is_ready(self):
        return "/dev/\n" in self.log

    def close(self):
        """Killed, it would leave its temporary folder behind."""
        try:
            if self.running:
                self.interrupt()
        finally:
            super().close()

    @property
    def port(self):
        return int(re.search(r"http://127\.0\.0\.1:(\d+)/dev/", self.log)[1])

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request("GET", path, headers={n.replace("_", "-"): v for n, v in headers.items()})
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    async def save(self, name, *changes, until="Reloaded"):
        """Replaces each (old, new) as many editors do, by a rename. Returns what is printed up to `until`."""
        path, start = self.cwd / name, len(self.log)
        text = path.read_text()
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        draft = path.with_name(f".{path.name}.tmp")
        draft.write_text(text)
        draft.replace(path)
        return await self.prints(until, start)

    async def prints(self, text, start=0):
        await async_wait_until(lambda: text in self.log[start:], f"“{text}” in {self.log_path}")
        return self.log[start:]

    @asynccontextmanager
    async def workbench(self):
        async with connect(f"ws://127.0.0.1:{self.port}/dev/ws", proxy=None) as socket:
            bench = Workbench(socket)
            await bench.order("open", until=lambda shown: shown["match"]["stage"] == "match")
            yield bench


class Workbench:
    """The workbench page's socket, without a browser."""

    def __init__(self, socket):
        self.socket, self.shown = socket, None

    async def order(self, kind, *, until, **fields):
        await self.socket.send(json.dumps({"type": kind, **fields}))
        return await self.shows(until)

    async def shows(self, condition):
        while not (self.shown and self.shown["match"] and condition(self.shown)):
            self.shown = json.loads(await self.socket.recv())
        return self.shown
