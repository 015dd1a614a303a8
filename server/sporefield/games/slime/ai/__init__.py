"""The `classic` AI. It decides from its seat's view alone, and uses no chance."""

import msgspec

from sporefield.engine import Action, Budget, View
from sporefield.games.slime.ai.explore import Surroundings, explore
from sporefield.games.slime.ai.tactics import Battle, fight


def classic(view: View, seed: int, budget: Budget) -> Action | None:
    match = view["match"]
    if match["fight"] is None:
        return explore(msgspec.convert(match, Surroundings), view["seat"], view["now"])
    return fight(msgspec.convert(match, Battle)) if match["options"] else None
