"""A tiny game that uses every secret, elimination, places and seat options, in two versions.

The wolves, whom a setting names so that tests can choose them, each bite someone at night. Whoever was bitten
last is eliminated at dawn. By day the first living seat ends the match, or sends everyone back to sleep.
"""

import os
from dataclasses import replace
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from sporefield.engine import Action, Event, Game, Level, Phase, Query, Settings, Table
from tests.support.checkout import ROOT


def install(folder, version=1):
    """The environment of a process that has this game installed."""
    metadata = folder / "village-1.0.dist-info"
    metadata.mkdir(parents=True, exist_ok=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: village\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(f"[sporefield.games]\nvillage = {__name__}:game\n")
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)]), "VILLAGE_VERSION": str(version)}


class Rules(Settings, frozen=True, kw_only=True):
    seats: Annotated[int, Meta(ge=2, le=8)] = 4
    wolves: tuple[int, ...] = (1, 2)
    night_seconds: int = 0


class Hat(msgspec.Struct, frozen=True):
    colour: Annotated[Literal["red", "blue"], Meta(title="Hat colour")] = "red"
    motto: str = ""


class Bite(Action, frozen=True):
    seat: int


class Sleep(Action, frozen=True):
    pass


class End(Action, frozen=True):
    pass


class Howl(Event):
    by: int


class Dusk(Event):
    pass


class Dawn(Event):
    victim: int | None


class Night(Phase["Village", dict[int, int]]):
    id = "night"
    actions = (Bite,)
    secret_waiting = True

    def initialize(self):
        self.state = {}
        if seconds := self.parent.state.night_seconds:
            self.deadline = self.now + 1000 * seconds

    def waiting_for(self):
        return [seat for seat in self.parent.state.wolves if seat not in self.state]

    def apply_action(self, actor, action):
        self.state[actor.seat] = action.seat
        self.emit(Howl(actor.seat), to=self.parent.state.wolves)
        if not set(self.waiting_for()) & set(self.table.playing()):
            self.on_deadline()

    def on_deadline(self):
        victim = next(reversed(self.state.values()), None)
        if victim is not None:
            self.table.eliminate(victim)
        self.emit(Dawn(victim))
        self.parent.set_child(Day)


class Day(Phase["Village", None]):
    id = "day"
    actions = (Sleep, End)

    def waiting_for(self):
        return self.table.playing()[:1]

    def apply_action(self, actor, action):
        if isinstance(action, Sleep):
            self.emit(Dusk())
            self.parent.set_child(Night)
        else:
            self.parent.end()


class Village(Phase[Table, Rules]):
    id = "match"
    child_phases = (Night, Day)
    points = 10

    def initialize(self, settings):
        self.state = Rules(seats=settings.seats, wolves=settings.wolves, night_seconds=settings.night_seconds)
        self.set_child(Night)

    def on_seat_change(self, seat):
        if self.table.seat(seat).resigned and self.state.wolves == (seat,):
            self.end()

    def view(self):
        hats = [self.table.seat(seat).options.colour for seat in range(self.state.seats)]
        return {"hats": hats, "points": self.points, "wolf": None}

    def private_view(self, seat):
        return {"wolf": seat in self.state.wolves}

    def end(self):
        """Blue hats win, dead or alive."""
        blue = [self.table.seat(seat).options.colour == "blue" for seat in range(self.state.seats)]
        self.table.finish(
            [seat for seat, won in enumerate(blue) if won],
            "hats",
            places=[1 if won else 2 for won in blue],
            scores=[self.points if won else 0.5 for won in blue],
        )


class RicherVillage(Village):
    points = 20


class DarkRules(Rules, frozen=True, kw_only=True):
    night_seconds: Annotated[int, Meta(le=100)] = 0
    fog: bool = False


def choose(view, seed, budget):
    return Bite(0) if view["phase"][-1] == "night" else End()


first = Game(
    id="village",
    title="Village",
    match=Village,
    settings=Rules,
    seat_options=Hat,
    levels={"plain": Level(choose)},
    queries={"edition": Query(Hat, lambda *_: "first")},
    has_clock=lambda settings: settings.night_seconds > 0,
)
second = replace(
    first,
    version=2,
    match=RicherVillage,
    settings=DarkRules,
    levels={"clever": Level(choose)},
    queries={"edition": Query(Hat, lambda *_: "second")},
    older=(first,),
)
game = second if os.environ.get("VILLAGE_VERSION") == "2" else first
