from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from sporefield.games.slime.cast import BRAMBLE, FIGHTER, GROUPS, RAT, SLIME
from sporefield.games.slime.fighting import Move, ally_strike, enemy_strike, living
from tests.games.slime.balance import at_random, classic, first_option, win_rate

TACKLE, HEAL = SLIME.moves
PUNCH, UPPERCUT = FIGHTER.moves


def suffer(party, move, enemy=None, seed=0):
    enemy = enemy or RAT.spawn()
    enemy.moves = (move,)
    return enemy_strike([enemy], party, Random(seed))


def test_tackle_punch_and_uppercut_take_3_2_and_3():
    for ally, move, damage in [(SLIME, TACKLE, 3), (FIGHTER, PUNCH, 2), (FIGHTER, UPPERCUT, 3)]:
        rat = RAT.spawn()
        ally_strike(ally.spawn(), move, rat)
        assert rat.health == RAT.health - damage


def test_heal_gives_1_up_to_the_maximum():
    slime = SLIME.spawn()
    slime.health -= 1
    assert [ally_strike(slime, HEAL, slime).hits[0].change for _ in range(2)] == [1, 0]
    assert slime.health == slime.max_health


def test_thorns_prick_a_tackle_but_never_down_the_slime():
    slime, fighter, bramble = SLIME._replace(health=2).spawn(), FIGHTER.spawn(), BRAMBLE.spawn()
    ally_strike(fighter, PUNCH, bramble)
    ally_strike(slime, TACKLE, bramble)
    assert (slime.health, fighter.health) == (1, FIGHTER.health)
    ally_strike(slime, TACKLE, bramble)
    assert slime.health == 1


def test_a_wind_up_strengthens_one_blow_unless_a_punch_breaks_it():
    slime, rat, nip = SLIME.spawn(), RAT.spawn(), Move("Nip", 1)
    suffer([slime], Move("Loom", 0, "wind_up"), rat)
    assert [suffer([slime], nip, rat).hits[0].change for _ in range(2)] == [-5, -1]
    suffer([slime], Move("Loom", 0, "wind_up"), rat)
    ally_strike(FIGHTER.spawn(), PUNCH, rat)
    assert suffer([slime], nip, rat).hits[0].change == -1


def test_an_uppercut_draws_the_next_blow_and_adds_1():
    for seed in range(10):
        slime, fighter = SLIME.spawn(), FIGHTER.spawn()
        ally_strike(fighter, UPPERCUT, RAT.spawn())
        suffer([slime, fighter], Move("Nip", 1), seed=seed)
        assert (slime.health, fighter.health, fighter.statuses) == (SLIME.health, FIGHTER.health - 2, [])


def test_spores_sting_from_the_next_turn_until_healed():
    slime, rest = SLIME.spawn(), Move("Rest", 0, "idle")
    assert suffer([slime], Move("Puff", 0, "spores")).hits == []
    assert suffer([slime], rest).hits[0].change == -1
    ally_strike(slime, HEAL, slime)
    assert suffer([slime], rest).hits == []


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(list(GROUPS)), st.integers())
def test_health_stays_in_range_and_the_hits_account_for_it(group, seed):
    random, party, enemies = Random(seed), [SLIME.spawn(), FIGHTER.spawn()], GROUPS[group].spawn()
    ledger = {each.id: each.health for each in party + enemies}
    while living(party) and living(enemies):
        strikes = [ally_strike(*at_random(party, enemies, random))]
        if living(enemies):
            strikes.append(enemy_strike(enemies, party, random))
        for hit in (hit for strike in strikes for hit in strike.hits):
            ledger[hit.target] += hit.change
        assert all(0 <= each.health == ledger[each.id] <= each.max_health for each in party + enemies)


def test_careless_play_can_lose_the_later_fights_and_good_play_usually_wins():
    for group in ("gang", "garden", "king"):
        assert win_rate(group, at_random, 0, 400) < 0.9
        assert win_rate(group, classic, 0, 100) > 0.85
    assert win_rate("king", first_option, 0, 400) < 0.8
