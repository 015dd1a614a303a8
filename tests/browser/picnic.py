"""A game with no page of its own, whose settings and actions have a field of every kind."""

from typing import Annotated, Literal

from msgspec import Meta, to_builtins

from sporefield.engine import Action, Game, Phase, Refused, Settings, Table


class Plan(Settings, frozen=True, kw_only=True):
    seats: Annotated[int, Meta(ge=1, le=2, title="Seats")] = 1
    place: Literal["meadow", "river_bank"] = "meadow"
    month: Literal["april", "may", "june", "july", "august", "september"] = "june"
    ants: Annotated[bool, Meta(description="They come anyway.")] = False
    motto: str = "Eat"
    miles: Annotated[float, Meta(extra_json_schema={"unit": " mi"})] = 1.5


class Pack(Action, frozen=True):
    dish: Annotated[str, Meta(title="Dish")]
    portions: list[int]
    price: int | None = None
    warm: bool = False


class GoHome(Action, frozen=True):
    pass


class Picnic(Phase[Table, dict[str, object]]):
    id = "match"
    actions = (Pack, GoHome)

    def initialize(self, plan):
        self.state = {"plan": to_builtins(plan), "basket": []}

    def apply_action(self, actor, action):
        if isinstance(action, GoHome):
            self.table.finish([actor.seat], "well_fed")
        elif not action.dish:
            raise Refused("Name a dish.")
        else:
            self.state["basket"].append(to_builtins(action))

    def waiting_for(self):
        return self.table.playing()

    def view(self):
        return self.state


game = Game(id="picnic", title="Picnic", description="Pack a basket.", match=Picnic, settings=Plan)
outing = Game(
    id="outing", title="Outing", description="Go together.", match=Picnic, settings=Plan, cooperative=True
)
