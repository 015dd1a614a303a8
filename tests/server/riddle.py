"""A game that no other process could import: its classes are local, and its functions are closures."""

import os
import time
from typing import Annotated

from msgspec import Meta, Struct

from sporefield.engine import Action, Game, Level, Phase, Query, Settings, Table


def riddle(word, id="riddle", seats=2, fewest=None, most=None, **more):
    """Everyone says a word. Whoever says the right one wins, and only the searching level knows it."""
    bounds = Meta(ge=fewest or seats, le=most or seats, title="Seats")
    Rules = type(Settings)(
        "Rules",
        (Settings,),
        {"__annotations__": {"seats": Annotated[int, bounds]}, "seats": seats},
        frozen=True,
    )

    class Say(Action, frozen=True):
        word: str

    class Nothing(Struct):
        pass

    class Match(Phase[Table, dict[str, str]]):
        id = "match"
        actions = (Say,)

        def initialize(self, settings):
            self.state = {}

        def apply_action(self, actor, action):
            self.state[str(actor.seat)] = action.word
            if not self.waiting_for():
                self.table.finish([int(seat) for seat, said in self.state.items() if said == word], word)

        def waiting_for(self):
            return [seat for seat in self.table.playing() if str(seat) not in self.state]

        def view(self):
            return {"said": self.state}

    class Coach:
        seconds = 0.1

        def moments(self, frames):
            return [len(frames)]

        def assess(self, moment, seed, budget):
            return word

        def conclude(self, assessments):
            return {"answer": assessments[0]}

    levels = {
        "quick": Level(lambda view, seed, budget: Say("dunno")),
        "deep": Level(lambda view, seed, budget: Say(word), seconds=20, fallback="quick"),
        "stuck": Level(lambda view, seed, budget: time.sleep(600), seconds=600, fallback="quick"),
    }
    hint = Query(Nothing, lambda view, args, seed, budget: [word, os.getpid()], scope="game", seconds=20)
    parts = {"title": "Riddle", "description": "Guess the word.", "levels": levels, "queries": {"hint": hint}}
    return Game(id=id, match=Match, settings=Rules, coach=Coach(), **parts | more)
