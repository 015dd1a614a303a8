import pytest
from nightfall import game
from nightfall.words import Bite, Inspect, KeepQuiet, Say, Vote

from sporefield.engine import Budget, Refused
from sporefield.testing import LocalMatch, contract

test_contract = contract(game, {}, {"seats": 8}, private_events=["prowled", "vision"])

RESIGN = {"type": "resign"}


def holders(match, role):
    return [seat for seat in match.playing if match.view(seat)["match"]["role"] == role]


def run_out_the_clock(match):
    match.wait(match.deadline - match.now)


def skip_to(match, phase):
    run_out_the_clock(match)
    while match.phase[-1] != phase:
        run_out_the_clock(match)


def banish(match, target):
    skip_to(match, "voting")
    for seat in match.playing:
        match.act(seat, Vote(None if seat == target else target))


@pytest.mark.parametrize(("seats", "wolves"), [(5, 1), (6, 1), (7, 2), (8, 2)])
def test_the_cast(seats, wolves):
    match = LocalMatch(game, {"seats": seats})
    pack = holders(match, "wolf")
    assert (len(pack), len(holders(match, "seer"))) == (wolves, 1)
    for seat in match.playing:
        assert match.view(seat)["match"]["pack"] == (pack if seat in pack else None)


def test_nobody_is_bitten_in_the_first_night():
    match = LocalMatch(game)
    with pytest.raises(Refused, match="cannot do that tonight"):
        match.act(holders(match, "wolf")[0], Bite(holders(match, "seer")[0]))
    run_out_the_clock(match)
    assert (match.phase[-1], match.eliminated) == ("talk", [])


def test_only_the_seer_learns_what_it_saw():
    match = LocalMatch(game)
    (seer,), (wolf,) = holders(match, "seer"), holders(match, "wolf")
    match.act(seer, Inspect(wolf))
    assert match.events(seer)[-1] == {"kind": "vision", "target": wolf, "wolf": True}
    assert match.events(wolf) == match.events()
    with pytest.raises(Refused):
        match.act(seer, Inspect(holders(match, "villager")[0]))


def test_a_night_looks_the_same_to_a_villager_whoever_acts():
    """The contract cannot know that a night's length is a secret, so this compares two matches."""
    busy, still = (LocalMatch(game, {"seats": 8}, seed=3) for _ in range(2))
    for match in busy, still:
        skip_to(match, "night")
    pack, villagers = holders(busy, "wolf"), holders(busy, "villager")
    busy.act(holders(busy, "seer")[0], Inspect(pack[0]))
    for wolf in pack:
        busy.act(wolf, Bite(villagers[0]))

    assert busy.waiting == []
    for viewer in None, *villagers:
        assert (busy.view(viewer), busy.events(viewer)) == (still.view(viewer), still.events(viewer))
    run_out_the_clock(busy)
    run_out_the_clock(still)
    assert busy.eliminated == [villagers[0]]
    assert len(still.eliminated) == 1
    assert still.eliminated[0] not in pack


def test_everyone_says_one_thing():
    match = LocalMatch(game)
    skip_to(match, "talk")
    match.act(0, Say("saw_wolf", 1))
    with pytest.raises(Refused, match="had your say"):
        match.act(0, KeepQuiet())
    for seat in match.waiting:
        match.act(seat, KeepQuiet())
    assert match.phase[-1] == "voting"
    assert match.view()["match"]["diary"][0]["remarks"][0] == {"seat": 0, "claim": "saw_wolf", "about": 1}


def test_a_tie_banishes_nobody():
    match = LocalMatch(game)
    skip_to(match, "voting")
    for seat in match.playing:
        match.act(seat, Vote(1 - seat % 2))
    assert (match.phase[-1], match.eliminated) == ("verdict", [])


def test_the_village_wins_with_those_that_it_lost_but_not_with_one_who_resigned():
    match = LocalMatch(game)
    (wolf,), (innocent, quitter, *_) = holders(match, "wolf"), holders(match, "villager")
    banish(match, innocent)
    assert match.view()["match"]["roles"] is None
    match.act(quitter, RESIGN)
    banish(match, wolf)
    assert match.outcome.reason == "village"
    assert match.outcome.winners == [seat for seat in range(6) if seat not in (wolf, quitter)]
    # The wolf scored on the first day, and those who were still there on the second.
    assert match.outcome.scores == [int(seat in (wolf, *match.playing)) for seat in range(6)]
    assert match.view()["match"]["roles"][wolf] == "wolf"


def test_the_wolves_win_once_they_are_as_many_as_the_rest():
    match = LocalMatch(game, {"seats": 7})
    pack = holders(match, "wolf")
    assert match.play_out().reason == "wolves"
    assert (match.outcome.winners, len(match.eliminated)) == (pack, 3)


def test_the_village_wins_when_the_last_wolf_resigns():
    match = LocalMatch(game)
    match.act(holders(match, "wolf")[0], RESIGN)
    assert match.outcome.reason == "village"


def ask_the_ai(match, seat):
    return game.levels["wary"].choose(match.view(seat), 0, Budget())


def test_the_ai_names_a_wolf_that_it_saw_is_believed_and_is_bitten_for_it():
    match = LocalMatch(game, {"seats": 8})
    (seer,), pack = holders(match, "seer"), holders(match, "wolf")
    match.act(seer, Inspect(pack[0]))
    skip_to(match, "talk")
    assert ask_the_ai(match, seer) == Say("saw_wolf", pack[0])
    match.act(seer, Say("saw_wolf", pack[0]))
    skip_to(match, "voting")
    assert {ask_the_ai(match, seat) for seat in holders(match, "villager")} == {Vote(pack[0])}
    skip_to(match, "night")
    assert ask_the_ai(match, pack[1]) == Bite(seer)
