"""A tree that nests to any depth and does what each test tells it to."""

from typing import Any

from msgspec import Struct

from sporefield.engine import Action, Actor, Event, Phase
from sporefield.engine.tree import Tree

ANN = Actor("ann", 0)
START = 1000


class Run(Action, frozen=True):
    """Each phase that gets it calls the function given for its depth."""

    at: dict[int, Any]


class Unheard(Action, frozen=True):
    pass


class Got(Event):
    depth: int
    what: str
    now: int


class Memory(Struct):
    depth: int
    notes: list[Any] = []
    public: dict[str, Any] = {}
    secrets: dict[int, dict[str, Any]] = {}
    waits: list[int] = []


class Nest(Phase[Any, Memory]):
    id = "nest"
    actions = (Run,)

    def initialize(self, below=0):
        self.state = Memory(self.parent.state.depth + 1 if self.parent else 0)
        if below:
            self.set_child(Nest, below - 1)

    def apply_action(self, actor, action):
        self.tell("action")
        if deed := action.at.get(self.state.depth):
            deed(self)

    def on_deadline(self):
        self.tell("deadline")

    def on_seat_change(self, seat):
        self.tell(f"seat {seat}")
        if "replace child" in self.state.notes:
            self.set_child(Nest)

    def on_pause(self, milliseconds):
        self.tell(f"pause {milliseconds}")
        if "replace child" in self.state.notes:
            self.set_child(Timer)

    def tell(self, what):
        self.emit(Got(self.state.depth, what, self.now))

    def view(self):
        return self.state.public

    def private_view(self, seat):
        return self.state.secrets.get(seat, {})

    def waiting_for(self):
        return self.state.waits


class Timer(Nest):
    id = "timer"

    def initialize(self):
        super().initialize()
        self.deadline = self.now + 100


Nest.child_phases = (Nest, Timer)


def plant(below, seed=0):
    return Tree.plant(Nest, START, seed, below)


def step(tree, now, change, *args):
    tree.begin(now)
    try:
        change(*args)
        return tree.commit()
    except BaseException:
        tree.roll_back()
        raise


def run(tree, at=None, now=START):
    return step(tree, now, tree.dispatch, ANN, Run(at or {}))


def depths(events):
    return [event.depth for event in events]


def note(value):
    return lambda phase: phase.state.notes.append(value)


def due(deadline):
    return lambda phase: setattr(phase, "deadline", deadline)
