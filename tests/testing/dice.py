"""A game of sealed bets on hidden dice, for tests to vary. Each round ends by showing everything."""

from typing import Annotated

from msgspec import Meta, Struct

from sporefield.engine import Action, Event, Game, Level, Phase, Refused, Settings, Table


class Seats(Settings, frozen=True, kw_only=True):
    seats: Annotated[int, Meta(ge=2, le=4)] = 2


class Bet(Action, frozen=True):
    coins: Annotated[int, Meta(ge=1, le=9)]


class Placed(Event):
    seat: int


class Shown(Event):
    dice: list[list[int]]
    bets: dict[int, int]


class Cups(Struct):
    coins: list[int]
    dice: list[list[int]]
    bets: dict[int, int]
    round: int = 0


class Betting(Phase["Dice", None]):
    id = "betting"
    actions = (Bet,)

    def apply_action(self, actor, action):
        if actor.seat not in self.waiting_for():
            raise Refused("You have bet.")
        self.parent.state.bets[actor.seat] = action.coins
        self.parent.placed(actor.seat, action.coins)
        self.on_seat_change(actor.seat)

    def on_seat_change(self, seat):
        if not self.waiting_for():
            self.parent.set_child(Showdown)

    def waiting_for(self):
        return [seat for seat in self.table.playing() if seat not in self.parent.state.bets]


class Showdown(Phase["Dice", None]):
    id = "showdown"

    def initialize(self):
        cups = self.parent.state
        for seat, bet in cups.bets.items():
            cups.coins[seat] += bet if cups.dice[seat] == max(cups.dice, key=sum) else -bet
        self.emit(Shown(cups.dice, cups.bets))
        self.deadline = self.now + 1000

    def on_deadline(self):
        if self.parent.state.round < 5:
            self.parent.roll()
        else:
            self.table.finish([], "five rounds", scores=self.parent.state.coins)

    def view(self):
        return {"dice": self.parent.state.dice, "bets": self.parent.state.bets}


class Dice(Phase[Table, Cups]):
    id = "match"
    child_phases = (Betting, Showdown)

    def initialize(self, settings):
        self.state = Cups([50] * settings.seats, [], {})
        self.roll()

    def roll(self):
        cups = self.state
        cups.dice = [[self.random.randint(1, 6) for _ in range(3)] for _ in cups.coins]
        cups.bets, cups.round = {}, cups.round + 1
        self.set_child(Betting)

    def placed(self, seat, coins):
        self.emit(Placed(seat))

    def view(self):
        secrets = dict.fromkeys(self.private_view(0))
        return {"coins": self.state.coins, "round": self.state.round, **secrets}

    def private_view(self, seat):
        return {"my_dice": self.state.dice[seat], "my_bet": self.state.bets.get(seat)}


def dice(match=Dice, choose=lambda view, seed, budget: Bet(1 + seed % 9)):
    return Game("dice", "Dice", match, Seats, levels={"any": Level(choose)})
