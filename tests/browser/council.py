"""A game for many seats, with turns, a vote, a secret night, elimination, teams and places."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from sporefield.engine import Action, Game, Level, Phase, Refused, Settings

PAGES = Path(__file__).with_name("pages")
HOUR = 3_600_000
THIEVES = (0, 1)


class Rules(Settings, frozen=True, kw_only=True):
    seats: Annotated[int, Meta(ge=2, le=12, title="Seats")] = 8


class Pick(Struct):
    team: Literal["owls", "foxes"] = "owls"
    motto: Annotated[str, Meta(max_length=12)] = "Onward"


class Speak(Action, frozen=True):
    pass


class Vote(Action, frozen=True):
    target: int = 2


class Steal(Action, frozen=True):
    pass


class Round(Phase["Council", list[int]]):
    """Its state is the seats that have yet to act."""

    def initialize(self, seats):
        self.state = list(seats)
        self.deadline = self.now + HOUR

    def waiting_for(self):
        return self.state

    def apply_action(self, actor, action):
        if actor.seat not in self.waiting_for():
            raise Refused("It is not your turn.")
        self.state.remove(actor.seat)
        self.parent.state += 1
        if not self.state:
            self.end(action)


class Talk(Round):
    id = "talk"
    actions = (Speak,)

    def waiting_for(self):
        return self.state[:1]

    def end(self, action):
        self.parent.set_child(Ballot, self.table.playing())


class Ballot(Round):
    id = "ballot"
    actions = (Vote,)

    def end(self, action):
        self.table.eliminate(action.target)
        self.parent.set_child(Night, THIEVES)


class Night(Round):
    id = "night"
    actions = (Steal,)
    secret_waiting = True

    def end(self, action):
        self.parent.finish()


class Council(Phase[object, int]):
    """Its state counts the moves, and is not shown at night."""

    id = "match"
    child_phases = (Talk, Ballot, Night)

    def initialize(self, rules):
        self.state = 0
        self.set_child(Talk, self.table.playing())

    def view(self):
        return {"moves": None if isinstance(self.child, Night) else self.state}

    def finish(self):
        seats = sorted([*self.table.playing(), 2])
        foxes = [seat for seat in seats if self.table.seat(seat).options.team == "foxes"]
        if foxes:
            self.table.finish(foxes, "the_foxes_got_away")
        else:
            places = [len(seats) - seat for seat in seats]
            self.table.finish(seats[-1:], "points", places, [1000.5 * seat for seat in seats])


def follow(view, seed, budget):
    return {"speak": Speak, "vote": Vote, "steal": Steal}[view["actions"][0]]()


plain = Game(
    id="council",
    title="Council",
    description="Talk, vote and steal.",
    match=Council,
    settings=Rules,
    seat_options=Pick,
    levels={"easy": Level(follow, "Goes along.")},
)
first = replace(plain, id="senate", title="Senate", page=PAGES / "senate-1")
senate = replace(first, version=2, older=(first,), page=PAGES / "senate")
retired = replace(first, id="retired", title="Retired")
pageless = replace(first, id="pageless", title="Pageless", page=PAGES / "nowhere")
