"""A game of turns for tests to vary: each seat in turn takes one to three of 24 beans."""

from typing import Annotated

from msgspec import Meta, Struct

from sporefield.engine import Action, Game, Level, Phase, Refused, Settings, Table


class Seats(Settings, frozen=True, kw_only=True):
    seats: Annotated[int, Meta(ge=2, le=6)] = 2


class Take(Action, frozen=True):
    beans: Annotated[int, Meta(ge=1, le=3)]


class Heap(Struct):
    seats: int
    beans: int = 24
    turn: int = 0


class Beans(Phase[Table, Heap]):
    id = "match"
    actions = (Take,)

    def initialize(self, settings):
        self.state = Heap(settings.seats)
        self.begin_turn()

    def apply_action(self, actor, action):
        if actor.seat != self.state.turn:
            raise Refused("It is not your turn.")
        self.state.beans -= action.beans
        if self.state.beans <= 0:
            self.take_last(actor.seat)
        else:
            self.pass_turn()

    def take_last(self, seat):
        self.table.finish([seat], "last bean")

    def pass_turn(self):
        playing = self.table.playing()
        self.state.turn = next((seat for seat in playing if seat > self.state.turn), playing[0])
        self.begin_turn()

    def begin_turn(self):
        pass

    def on_seat_change(self, seat):
        if self.state.turn not in self.table.playing():
            self.pass_turn()

    def waiting_for(self):
        return [self.state.turn]

    def view(self):
        return {"beans": self.state.beans, "turn": self.state.turn}


def beans(match=Beans, **more):
    levels = {"any": Level(lambda view, seed, budget: Take(1 + seed % 3))}
    return Game("beans", "Beans", match, Seats, **{"levels": levels} | more)
