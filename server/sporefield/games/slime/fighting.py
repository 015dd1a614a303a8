"""The rules of a fight: who may be aimed at, and what a move does."""

from collections.abc import Sequence
from random import Random
from typing import Literal

import msgspec

WIND_UP_BONUS = 4
OPEN_BONUS = 1

Effect = Literal["hit", "body", "interrupt", "reckless", "heal", "wind_up", "spores", "sweep", "idle"]
Status = Literal["thorny", "wound_up", "spored", "open"]


class Move(msgspec.Struct, frozen=True):
    name: str
    power: int
    effect: Effect = "hit"
    hint: str = ""


class Combatant(msgspec.Struct):
    id: str
    kind: str
    name: str
    health: int
    max_health: int
    moves: tuple[Move, ...]
    statuses: list[Status] = []

    def gain(self, status: Status) -> None:
        if self.health and status not in self.statuses:
            self.statuses.append(status)

    def shed(self, status: Status) -> bool:
        had = status in self.statuses
        if had:
            self.statuses.remove(status)
        return had

    def rest(self) -> None:
        self.health, self.statuses = self.max_health, []


class Hit(msgspec.Struct):
    target: str
    change: int
    """What its health really gained or lost."""


class Strike(msgspec.Struct):
    """One move and all that came of it."""

    by: str
    move: str
    effect: Effect
    text: str
    target: str | None = None
    hits: list[Hit] = []

    def tell(self, sentence: str) -> None:
        self.text += f" {sentence}"

    def hurt(self, victim: Combatant, damage: int, cause: str = "") -> None:
        lost = min(damage, victim.health)
        victim.health -= lost
        self.hits.append(Hit(victim.id, -lost))
        self.tell(f"{victim.name} loses {lost}{cause}{'.' if victim.health else ' and is down!'}")
        if not victim.health:
            victim.statuses = []


def living(side: Sequence[Combatant]) -> list[Combatant]:
    return [combatant for combatant in side if combatant.health]


def targets(move: Move, party: Sequence[Combatant], enemies: Sequence[Combatant]) -> list[Combatant]:
    return living(party if move.effect == "heal" else enemies)


def ally_strike(ally: Combatant, move: Move, target: Combatant) -> Strike:
    strike = _begin(ally, move)
    strike.target = target.id
    if move.effect == "heal":
        gained = min(move.power, target.max_health - target.health)
        target.health += gained
        strike.hits.append(Hit(target.id, gained))
        strike.tell(f"{target.name} gains {gained}." if gained else f"{target.name} is at full health.")
        if target.shed("spored"):
            strike.tell("The spores wash off.")
        return strike
    pricked = move.effect == "body" and "thorny" in target.statuses
    strike.hurt(target, move.power)
    # Thorns never take the last point: a fight is only ever lost on the enemy's turn.
    if pricked and ally.health > 1:
        strike.hurt(ally, 1, " to thorns")
    if move.effect == "interrupt" and target.shed("wound_up"):
        strike.tell("The wind-up is broken!")
    if move.effect == "reckless":
        ally.gain("open")
    return strike


def enemy_strike(enemies: Sequence[Combatant], party: Sequence[Combatant], random: Random) -> Strike:
    enemy = random.choice(living(enemies))
    move = random.choice(enemy.moves)
    strike = _begin(enemy, move)
    allies = living(party)
    spored = [ally for ally in allies if "spored" in ally.statuses]
    exposed = [ally for ally in allies if ally.shed("open")]
    victim = exposed[0] if exposed else random.choice(allies)
    match move.effect:
        case "idle":
            strike.tell(move.hint)
        case "wind_up":
            enemy.gain("wound_up")
            strike.tell(f"Its next blow will do {WIND_UP_BONUS} more.")
        case "spores":
            strike.target = victim.id
            victim.gain("spored")
            strike.tell(f"{victim.name} is covered in spores.")
        case _:
            strike.target = victim.id
            power = move.power + WIND_UP_BONUS * enemy.shed("wound_up")
            for ally in allies if move.effect == "sweep" else [victim]:
                strike.hurt(ally, power + OPEN_BONUS * (ally in exposed))
    for ally in living(spored):
        strike.hurt(ally, 1, " to spores")
    return strike


def _begin(combatant: Combatant, move: Move) -> Strike:
    return Strike(combatant.id, move.name, move.effect, f"{combatant.name} uses {move.name}.")
