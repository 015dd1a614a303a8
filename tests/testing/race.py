"""The smallest of games, for tests to vary: both seats stride on, and the first to 40 wins."""

from sporefield.engine import Action, Game, Level, Phase, Refused, Table


class Stride(Action, frozen=True):
    length: int


class Race(Phase[Table, list[int]]):
    id = "match"
    actions = (Stride,)

    def initialize(self, settings):
        self.state = [0] * settings.seats

    def apply_action(self, actor, action):
        if not 1 <= action.length <= 3:
            raise Refused("From 1 to 3, please.")
        self.stride(actor.seat, action.length + self.random.randrange(2))

    def stride(self, seat, length):
        self.state[seat] += length
        if self.state[seat] >= 40:
            self.table.finish([seat], "first")

    def waiting_for(self):
        return self.table.playing()

    def view(self):
        return {"places": self.state}


def race(match=Race):
    return Game(
        "race", "Race", match, levels={"steady": Level(lambda view, seed, budget: Stride(1 + seed % 3))}
    )
