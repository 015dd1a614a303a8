"""The rules, as a tree of phases. Each phase keeps all that it remembers in its `state`.

match            the scores
└─ tower         the stones that are stacked, and those in each hand
   ├─ stacking   whose turn it is
   └─ scored     a moment to look at the tower
"""

from typing import Annotated

from msgspec import Meta, Struct

from sporefield.engine import Action, Actor, Event, Phase, Refused, Settings, Table

HAND = 3
LARGEST = 6
LOOK_MS = 2000


class Rules(Settings, frozen=True, kw_only=True):
    """The lobby makes a form from these."""

    seats: Annotated[int, Meta(ge=2, le=4, title="Seats")] = 2
    line: Annotated[int, Meta(ge=10, le=30, title="Height of the line")] = 15
    goal: Annotated[int, Meta(ge=1, le=9, title="Points to win")] = 3


class Place(Action, frozen=True):
    """The page sends it as {type: "place", size: 3}."""

    size: Annotated[int, Meta(ge=1, le=LARGEST, title="Size")]


class Point(Event):
    """The page gets it as {kind: "point", seat: 0, fell: true}."""

    seat: int
    fell: bool


class Stone(Struct):
    seat: int
    size: int


class Stones(Struct):
    stacked: list[Stone]
    hands: list[list[int]]


class Standing(Struct):
    rules: Rules
    scores: list[int]


class Stacking(Phase["Tower", int]):
    """One turn. Its state is the seat whose turn it is."""

    id = "stacking"
    actions = (Place,)
    ai_pause = 700

    def initialize(self, seat: int) -> None:
        self.state = seat

    def waiting_for(self) -> list[int]:
        return [self.state]

    def apply_action(self, actor: Actor, action: Action) -> None:
        assert isinstance(action, Place)
        if actor.seat != self.state:
            raise Refused("It is not your turn.")
        self.parent.place(actor.seat, action.size)

    def on_seat_change(self, seat: int) -> None:
        # Without this, the match would wait for ever for a player who has resigned.
        if self.state not in self.table.playing():
            self.parent.pass_turn(self.state)


class Scored(Phase["Tower", int]):
    """Its state is the seat that scored."""

    id = "scored"

    def initialize(self, seat: int, fell: bool) -> None:
        self.state = seat
        self.parent.parent.state.scores[seat] += 1
        self.emit(Point(seat, fell))
        self.deadline = self.now + LOOK_MS

    def on_deadline(self) -> None:
        self.parent.parent.go_on(scorer=self.state)

    def view(self) -> dict[str, object]:
        return {"scorer": self.state}


class Tower(Phase["Match", Stones]):
    id = "tower"
    child_phases = (Stacking, Scored)

    def initialize(self, after: int) -> None:
        hands = [[self.draw() for _ in range(HAND)] for _ in range(self.parent.state.rules.seats)]
        self.state = Stones(stacked=[], hands=hands)
        self.pass_turn(after)

    def draw(self) -> int:
        # With chance only from `self.random`, a match can be replayed exactly.
        return self.random.randint(1, LARGEST)

    def height(self) -> int:
        return sum(stone.size for stone in self.state.stacked)

    def pass_turn(self, after: int) -> None:
        playing = self.table.playing()
        self.set_child(Stacking, next((seat for seat in playing if seat > after), playing[0]))

    def place(self, seat: int, size: int) -> None:
        hand, stacked, line = self.state.hands[seat], self.state.stacked, self.parent.state.rules.line
        if size not in hand:
            raise Refused(f"You have no stone of size {size}.")
        hand[hand.index(size)] = self.draw()
        stacked.append(Stone(seat, size))
        if self.height() < line:
            self.pass_turn(seat)
        elif self.height() == line:
            self.set_child(Scored, seat, fell=False)
        else:
            self.set_child(Scored, stacked[-2].seat, fell=True)

    def view(self) -> dict[str, object]:
        """What everyone sees. A field that a seat sees in private must be None here."""
        return {"stacked": self.state.stacked, "height": self.height(), "scorer": None, "hand": None}

    def private_view(self, seat: int) -> dict[str, object]:
        return {"hand": self.state.hands[seat]}


class Match(Phase[Table, Standing]):
    id = "match"
    child_phases = (Tower,)

    def initialize(self, rules: Rules) -> None:
        self.state = Standing(rules, scores=[0] * rules.seats)
        self.set_child(Tower, after=-1)

    def go_on(self, scorer: int) -> None:
        if scorer in self.table.playing() and self.state.scores[scorer] >= self.state.rules.goal:
            self.table.finish([scorer], "points", scores=self.state.scores)
        else:
            self.set_child(Tower, after=scorer)

    def view(self) -> dict[str, object]:
        return {"scores": self.state.scores}
