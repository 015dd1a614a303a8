"""An AI gets its seat's view, just as the page does, and returns an action."""

from random import Random

from sporefield.engine import Budget, View

from .rules import LARGEST, Place


def careless(view: View, seed: int, budget: Budget) -> Place:
    return Place(Random(seed).choice(view["match"]["hand"]))


def careful(view: View, seed: int, budget: Budget) -> Place:
    space = view["settings"]["line"] - view["match"]["height"]

    def worth(size: int) -> int:
        left = space - size
        if left == 0:
            return LARGEST
        if left < 0:
            return -LARGEST
        # The smaller the gap that is left, the fewer stones fit it. Above a stone's size, any gap is safe.
        return 0 if left > LARGEST else 3 - left

    return Place(max(view["match"]["hand"], key=worth))
