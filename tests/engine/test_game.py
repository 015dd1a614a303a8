import pytest

from sporefield.engine import Action, Budget, Game, Level, Phase, Table


class PlayCard(Action, frozen=True):
    card: int


def phase(name, base=Phase[Table, None], **fields):
    class Made(base):
        pass

    Made.__name__ = name
    for field, value in fields.items():
        setattr(Made, field, value)
    return Made


def top(*children, **fields):
    return phase("Top", id="match", child_phases=children, **fields)


def test_a_game_offers_the_actions_of_all_its_phases_even_if_they_nest_themselves():
    deep = phase("Deep", id="deep", actions=(PlayCard,))
    deep.child_phases = (deep,)
    assert Game("g", "G", top(phase("Middle", id="middle", child_phases=(deep,)))).actions == {
        "play_card": PlayCard
    }


class Twin(Action, frozen=True, tag="play_card"):
    pass


@pytest.mark.parametrize(
    ("match", "cause"),
    [
        (phase("Top", id="top"), "must have the id “match”"),
        (top(phase("Nameless")), "Nameless needs an id"),
        (top(phase("A", id="turn"), phase("B", id="turn")), "two child phases of Top have the id “turn”"),
        (top(phase("Bare", Phase, id="bare")), "Bare must name its state's type"),
        (top(phase("A", id="a", actions=(Twin,)), actions=(PlayCard,)), "two actions.*“play_card”"),
    ],
)
def test_a_tree_that_could_not_be_restored_or_addressed_fails_when_the_game_is_defined(match, cause):
    with pytest.raises(TypeError, match=cause):
        Game("g", "G", match)


@pytest.mark.parametrize("fallback", [None, "missing", "slow"])
def test_a_slow_level_needs_a_quick_fallback(fallback):
    with pytest.raises(TypeError, match="needs a fallback level with seconds=0"):
        Game("g", "G", top(), levels={"slow": Level(print, seconds=1, fallback=fallback)})


@pytest.mark.parametrize(
    ("budget", "spent_after"),
    [
        (Budget(), 0),
        (Budget(steps=3), 3),
        (Budget(3, lambda: False), 3),
        (Budget(3, lambda: True), 0),
        (Budget(time_is_up=lambda: False), None),
    ],
)
def test_a_budget_is_spent_by_steps_or_time_whichever_comes_first(budget, spent_after):
    assert next((steps for steps in range(10) if budget.spent(steps)), None) == spent_after
