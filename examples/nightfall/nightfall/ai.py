"""An AI that knows only its seat's view.

It lists every way in which the roles could have been dealt, and weighs each by how well it fits the diary.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import combinations
from random import Random
from typing import Any

from sporefield.engine import Action, Budget, View

from .words import Bite, Inspect, KeepQuiet, Say, Vote

BLUFF = 0.3
"""How often a wolf claims to be the seer before anyone else has."""


def wary(view: View, seed: int, budget: Budget) -> Action:
    mind = Mind(view, Random(seed))
    match view["phase"][-1], view["match"]["role"]:
        case "night", "wolf":
            return mind.bite()
        case "night", _:
            return mind.inspect()
        case "talk", "wolf":
            return mind.lie()
        case "talk", _:
            return mind.tell()
        case _:
            return Vote(mind.suspect())


class Mind:
    def __init__(self, view: View, random: Random) -> None:
        self.match, self.me, self.random = view["match"], view["seat"], random
        self.seats = range(len(view["seats"]))
        self.living = [
            n for n, seat in enumerate(view["seats"]) if not (seat["eliminated"] or seat["resigned"])
        ]
        self.pack = self.match["pack"] or []
        self.targets = [seat for seat in self.living if seat != self.me and seat not in self.pack]
        self.remarks = [remark for day in self.match["diary"] for remark in day["remarks"]]
        self.claimants = [remark["seat"] for remark in self.remarks if is_vision(remark)]
        self.rivals = [seat for seat in self.claimants if seat in self.targets]
        self.visions = {vision["target"]: vision["wolf"] for vision in self.match["visions"] or ()}
        # A wolf thinks as a villager in its seat would, to know what the others will believe.
        self.wolfish, self.seerish = dict.fromkeys(self.seats, 0.0), dict.fromkeys(self.seats, 0.0)
        deals = [(wolves, seer, self.weight(wolves, seer)) for wolves, seer in self.possible_deals()]
        total = sum(weight for _, _, weight in deals)
        for wolves, seer, weight in deals:
            self.seerish[seer] += weight / total
            for wolf in wolves:
                self.wolfish[wolf] += weight / total

    def possible_deals(self) -> Iterator[tuple[Collection[int], int]]:
        bitten = [day["bitten"] for day in self.match["diary"]]
        unknown = [seat for seat in self.seats if seat != self.me and seat not in bitten]
        for wolves in combinations(unknown, self.match["wolf_count"]):
            fits_visions = all((seat in wolves) == wolf for seat, wolf in self.visions.items())
            if fits_visions and any(wolf in self.living for wolf in wolves):
                others = [seat for seat in self.seats if seat != self.me and seat not in wolves]
                for seer in [self.me] if self.match["role"] == "seer" else others:
                    yield wolves, seer

    def weight(self, wolves: Collection[int], seer: int) -> float:
        # When someone else claims to be the seer, the real one usually speaks up.
        weight = 0.3 if self.claimants and seer not in [*self.claimants, self.me] else 1.0
        for remark in self.remarks:
            if remark["seat"] != self.me:
                weight *= likelihood(remark, wolves, seer)
        for day in self.match["diary"]:
            for ballot in day["ballots"]:
                if ballot["seat"] in wolves and ballot["target"] in wolves:
                    weight *= 0.2
        return weight

    def most(self, score: dict[int, float], among: list[int]) -> int:
        return max(among, key=lambda seat: score[seat] + self.random.random() / 50)

    def suspect(self) -> int:
        """Between equals it follows the crowd, because a split vote banishes nobody."""
        today = self.match["diary"][-1]["remarks"]
        blamed = Counter(remark["about"] for remark in today if remark["claim"] in ("suspect", "saw_wolf"))
        return self.most({seat: self.wolfish[seat] + blamed[seat] / 25 for seat in self.seats}, self.targets)

    def bite(self) -> Bite:
        agreed = [prowl["target"] for prowl in self.match["prowls"] if prowl["target"] in self.targets]
        threat = {seat: self.seerish[seat] - self.wolfish[seat] / 2 for seat in self.seats}
        return Bite([*agreed, *self.rivals, self.most(threat, self.targets)][0])

    def inspect(self) -> Inspect:
        unseen = [seat for seat in self.targets if seat not in self.visions]
        return Inspect(self.most(self.wolfish, unseen or self.targets))

    def tell(self) -> Action:
        seen = [seat for seat in self.targets if seat in self.visions]
        if found := [seat for seat in seen if self.visions[seat]]:
            return Say("saw_wolf", found[0])
        # The seer who speaks is bitten next, so it keeps a harmless vision to itself on the first day.
        if seen and (len(self.match["diary"]) > 1 or self.claimants):
            return Say("saw_no_wolf", seen[-1])
        return self.chatter()

    def lie(self) -> Action:
        if any(seat in self.pack and seat != self.me for seat in self.claimants):
            return self.chatter()
        if self.rivals:
            return Say("saw_wolf", self.rivals[0])
        if self.me in self.claimants or self.random.random() < BLUFF:
            return Say("saw_wolf", self.suspect())
        return self.chatter()

    def chatter(self) -> Action:
        """The same for every role, so that it gives none away."""
        mood = self.random.random()
        if mood < 0.15:
            return KeepQuiet()
        if mood < 0.4:
            return Say("trust", self.most({seat: -self.wolfish[seat] for seat in self.seats}, self.targets))
        return Say("suspect", self.suspect())


def is_vision(remark: dict[str, Any]) -> bool:
    return remark["claim"] in ("saw_wolf", "saw_no_wolf")


def likelihood(remark: dict[str, Any], wolves: Collection[int], seer: int) -> float:
    """Of that remark, if these were the roles. It is never 0, because people say anything."""
    by_wolf, about_wolf = remark["seat"] in wolves, remark["about"] in wolves
    if not is_vision(remark):
        return 0.3 if by_wolf and about_wolf and remark["claim"] == "suspect" else 1
    if remark["seat"] == seer:
        return 1 if about_wolf == (remark["claim"] == "saw_wolf") else 0.01
    return (0.05 if about_wolf else 0.25) if by_wolf else 0.01
