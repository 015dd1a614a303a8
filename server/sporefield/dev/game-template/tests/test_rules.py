import pytest
from your_game import game
from your_game.rules import Place

from sporefield.engine import Refused
from sporefield.testing import LocalMatch, contract

# What the server needs from every game: that it ends, replays and survives a crash. It finds some leaks
# too, but cannot know your rules, so test those yourself.
test_contract = contract(game, {}, {"seats": 4, "line": 10, "goal": 2})


def hand(match: LocalMatch, seat: int) -> list[int]:
    return list(match.view(seat)["match"]["hand"])


def test_a_stone_raises_the_tower_and_passes_the_turn() -> None:
    match = LocalMatch(game)
    size = hand(match, 0)[0]
    match.act(0, Place(size))
    assert match.view()["match"]["height"] == size
    assert match.waiting == [1]


def test_nobody_plays_out_of_turn() -> None:
    match = LocalMatch(game)
    with pytest.raises(Refused, match="not your turn"):
        match.act(1, Place(hand(match, 1)[0]))


def test_a_watcher_sees_no_hand() -> None:
    assert LocalMatch(game).view()["match"]["hand"] is None


@pytest.mark.parametrize("seed", range(5))
def test_the_last_stone_that_stands_scores(seed: int) -> None:
    match = LocalMatch(game, {"seats": 3, "line": 10}, seed=seed)
    while match.waiting:
        seat = match.waiting[0]
        match.act(seat, Place(hand(match, seat)[0]))
    seen = match.view()["match"]
    standing = seen["stacked"][-1 if seen["height"] == 10 else -2]
    assert seen["scores"] == [int(seat == standing["seat"]) for seat in range(3)]


def test_the_turn_passes_when_its_player_resigns() -> None:
    match = LocalMatch(game, {"seats": 3})
    match.act(0, {"type": "resign"})
    assert match.waiting == [1]
