"""The AI in a fight: it settles on a whole turn, and answers each menu from that."""

from math import ceil
from typing import NamedTuple

import msgspec

from sporefield.games.slime.combat import Choice, Option
from sporefield.games.slime.fighting import OPEN_BONUS, WIND_UP_BONUS, Combatant, Move, living, targets
from sporefield.games.slime.wire import Choose

BEST_BLOW = 3
SPORE_THREAT = 4
NOTHING_YET = Choice()


class Battle(msgspec.Struct):
    party: list[Combatant]
    enemies: list[Combatant]
    options: list[Option]
    chosen: Choice


class Plan(NamedTuple):
    ally: Combatant
    move: Move
    target: Combatant


def fight(battle: Battle) -> Choose:
    chosen = battle.chosen
    plan = best_plan(battle.party, battle.enemies, chosen)
    if chosen.ally is not None and chosen.move is None:
        return Choose(plan.ally.moves.index(plan.move))
    wanted = plan.ally if chosen.ally is None else plan.target
    return Choose([option.id for option in battle.options].index(wanted.id))


def best_plan(party: list[Combatant], enemies: list[Combatant], chosen: Choice = NOTHING_YET) -> Plan:
    """It keeps to what is chosen already, so it can take over from a person in mid-turn."""
    allies = living(party) if chosen.ally is None else [party[chosen.ally]]
    plans = [
        Plan(ally, move, target)
        for ally in allies
        for move in (ally.moves if chosen.move is None else [ally.moves[chosen.move]])
        for target in targets(move, party, enemies)
    ]
    return min(plans, key=lambda plan: _expected_harm(plan, party, enemies))


def _expected_harm(plan: Plan, party: list[Combatant], enemies: list[Combatant]) -> float:
    """Roughly the health that the party loses from this plan to the end of the fight."""
    ally, move, target = plan
    healing = move.effect == "heal"
    left = [(enemy, (enemy.health - move.power * (enemy is target)) / BEST_BLOW) for enemy in living(enemies)]
    left = [(enemy, (blows + ceil(blows)) / 2) for enemy, blows in left if blows > 0]
    if not left:
        return 0
    # One enemy acts a turn however many there are, so what counts is the mean threat of those still up.
    left.sort(key=lambda entry: entry[1] / max(_threat(entry[0]), 0.1))
    harm = sum(
        blows * sum(_threat(enemy) for enemy, _ in left[place:]) / (len(left) - place)
        for place, (_, blows) in enumerate(left)
    )
    turns = sum(blows for _, blows in left)
    for enemy, blows in left:
        if "wound_up" in enemy.statuses and not (enemy is target and move.effect == "interrupt"):
            harm += WIND_UP_BONUS * min(1, blows / len(left))
    # A cure is wasted while more spores can come.
    cures = healing and all(move.effect != "spores" for enemy, _ in left for move in enemy.moves)
    for friend in living(party):
        if "spored" in friend.statuses and not (cures and friend is target):
            harm += min(turns, friend.health)
    if healing:
        # Healing for its own sake could drag on for ever against a weak enemy.
        return harm + 0.5
    if move.effect == "body" and "thorny" in target.statuses:
        harm += 1
    if move.effect == "reckless":
        harm += OPEN_BONUS * (0.6 if ally.health > ally.max_health / 2 else 2)
    return harm


def _threat(enemy: Combatant) -> float:
    """The mean harm of one of its turns."""
    harms = {"spores": SPORE_THREAT, "wind_up": 1}
    total = sum(
        harms.get(move.effect, move.power * (2 if move.effect == "sweep" else 1)) for move in enemy.moves
    )
    return total / len(enemy.moves)
