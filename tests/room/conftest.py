from functools import partial

import pytest

from sporefield.engine import Refused
from sporefield.engine.views import plain
from sporefield.room.catalog import find_game, register
from sporefield.room.machine import RoomMachine, new_room
from sporefield.room.state import Person
from tests.support import village

START = 1_800_000_000_000


class Table:
    """A room that `ada` has opened, with a clock that the test moves. Each player's id is their name."""

    def __init__(self, game="sporefield", people=("ada",), private=False, paired=False, **settings):
        self.now = START
        people = [Person(name, name) for name in people]
        state = new_room(
            "ACDEF", find_game(game), settings, people, now=START, secret=1, private=private, paired=paired
        )
        self.machine = RoomMachine.open(state)
        self.machine.touch(START)
        self.join("ada")

    def join(self, name, watch=False, node="node"):
        return self.machine.join(self.now, Person(name, name), node, watch)

    def drop(self, name, node="node"):
        return self.machine.set_presence(self.now, name, node, False)

    def leave(self, name):
        return self.machine.leave(self.now, name)

    def act(self, name, kind, /, **fields):
        return self.machine.act(self.now, name, {"type": kind, **fields})

    def refusal(self, name, kind, /, **fields):
        before = self.machine.tree.snapshot, self.view(name)
        with pytest.raises(Refused) as refused:
            self.act(name, kind, **fields)
        assert (self.machine.tree.snapshot, self.view(name)) == before
        return refused.value

    def wait(self, seconds):
        self.now += round(1000 * seconds)
        return list(iter(lambda: self.machine.expire(self.now), None))

    def start(self, *guests):
        for name in guests:
            self.join(name)
            self.act(name, "ready", ready=True)
        self.act("ada", "start")
        return self

    def view(self, name=None):
        return plain(self.machine.views.of(name))

    @property
    def seated(self):
        return [seat and seat["name"] for seat in self.view()["seats"]]

    @property
    def phase(self):
        return self.machine.position.phase[-1]


@pytest.fixture
def open_table():
    return Table


@pytest.fixture
def open_village():
    register(village.first)
    return partial(Table, "village")
