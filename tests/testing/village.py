"""A game of hidden roles for tests to vary. By night two wolves bite and a seer looks; by day all vote."""

from random import Random
from typing import Annotated

from msgspec import Meta

from sporefield.engine import Action, Event, Game, Level, Phase, Refused, Settings, Table


class Seats(Settings, frozen=True, kw_only=True):
    seats: Annotated[int, Meta(ge=6, le=8)] = 7


class Point(Action, frozen=True):
    target: Annotated[int, Meta(ge=0, le=7)]


class Seen(Event):
    target: int
    role: str


class Died(Event):
    seat: int
    role: str


class Pointing(Phase["Village", dict[int, int]]):
    actions = (Point,)

    def initialize(self):
        self.state = {}

    def apply_action(self, actor, action):
        if actor.seat not in self.waiting_for() or action.target not in self.table.playing():
            raise Refused("You cannot point there now.")
        self.state[actor.seat] = action.target
        self.pointed(actor.seat, action.target)
        self.on_seat_change(actor.seat)

    def pointed(self, seat, target):
        pass

    def on_seat_change(self, seat):
        if not self.waiting_for():
            self.parent.put_out(max(self.state.values(), default=None), self.id)


class Night(Pointing):
    id = "night"
    secret_waiting = True

    def pointed(self, seat, target):
        if self.parent.state[seat] == "seer":
            self.emit(Seen(target, self.parent.state[target]), to=[seat])

    def waiting_for(self):
        awake = [seat for seat in self.table.playing() if self.parent.state[seat] != "villager"]
        return [seat for seat in awake if seat not in self.state]

    def private_view(self, seat):
        return {"my_target": self.state.get(seat)}


class Day(Pointing):
    id = "day"

    def waiting_for(self):
        return [seat for seat in self.table.playing() if seat not in self.state]

    def view(self):
        return {"votes": self.state}


class Village(Phase[Table, list[str]]):
    id = "match"
    child_phases = (Night, Day)
    special = ("wolf", "wolf", "seer")

    def initialize(self, settings):
        self.state = [*self.special, *["villager"] * (settings.seats - len(self.special))]
        self.deal()
        self.set_child(self.child_phases[0])

    def deal(self):
        self.random.shuffle(self.state)

    @property
    def wolves(self):
        return [seat for seat, role in enumerate(self.state) if role == "wolf"]

    def put_out(self, seat, phase):
        if seat is not None:
            self.table.eliminate(seat)
            self.emit(Died(seat, self.state[seat]))
        playing = self.table.playing()
        if not set(self.wolves) & set(playing) or len(playing) <= 2:
            self.table.finish(playing, "survived")
        else:
            self.set_child(next(child for child in self.child_phases if child.id != phase))

    def view(self):
        playing, over = self.table.playing(), len(self.table.playing()) <= 2
        shown = [role if over or seat not in playing else None for seat, role in enumerate(self.state)]
        secrets = {"role": None, "pack": None, "my_target": None}
        return {"alive": playing, "shown": shown, "cast": sorted(self.state), **secrets}

    def private_view(self, seat):
        return {"role": self.state[seat], "pack": self.wolves if seat in self.wolves else None}


def point(view, seed, budget):
    return Point(Random(seed).choice(view["match"]["alive"]))


def village(match=Village, night=Night, day=Day):
    phases = type(match.__name__, (match,), {"child_phases": (night, day)})
    return Game("village", "Village", phases, Seats, levels={"any": Level(point)})
