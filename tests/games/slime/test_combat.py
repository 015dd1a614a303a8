import pytest

from sporefield.engine import Refused
from sporefield.games.slime.wire import Back, Choose, Steer
from tests.games.slime.playing import (
    adventure,
    choose,
    finish_animation,
    health,
    in_fight,
    labels,
    seen,
    start,
)

RESIGN = {"type": "resign"}


def phases_since(match, count):
    return [change.position.phase[-1] for change in match.changes[count:]]


def test_the_dummy_falls_to_two_tackles_with_both_menus_skipped():
    match = in_fight("dummy")
    assert match.phase == ["match", "combat", "action_select"]
    assert labels(match) == ["Tackle", "Heal"]
    assert health(match)["Dummy"] == 5
    commits = len(match.changes)
    choose(match, "Tackle")
    assert health(match)["Dummy"] == 2
    match.wait(60_000)
    choose(match, "Tackle")
    events = match.wait(60_000)
    assert phases_since(match, commits) == [
        *("player_action", "enemy_action", "action_select"),
        *("player_action", "win", "exploration"),
    ]
    assert {"kind": "fight_end", "group": "dummy", "won": True} in events
    assert "dummy" not in [thing["id"] for thing in seen(match)["things"]]
    assert [(ally["name"], ally["health"] == ally["max_health"]) for ally in seen(match)["party"]] == [
        ("Slime", True),
        ("Fighter", True),
    ]


def test_a_full_turn_passes_through_every_menu():
    match = in_fight("gang")
    commits = len(match.changes)
    assert (match.phase[-1], labels(match)) == ("character_select", ["Slime", "Fighter"])
    choose(match, "Fighter")
    assert labels(match) == ["Punch", "Uppercut"]
    choose(match, "Punch")
    assert labels(match) == ["Bat", "Beetle", "Rat"]
    choose(match, "Rat")
    assert health(match)["Rat"] == 4
    match.wait(60_000)
    expected = ["action_select", "target_select", "player_action", "enemy_action", "character_select"]
    assert phases_since(match, commits) == expected


def test_each_choice_can_be_taken_back_until_the_action():
    match = in_fight("gang")
    before = seen(match)
    choose(match, "Slime", "Heal")
    assert labels(match) == ["Slime", "Fighter"]
    match.act(0, Back())
    assert labels(match) == ["Tackle", "Heal"]
    match.act(0, Back())
    assert seen(match) == before
    with pytest.raises(Refused, match="no choice to take back"):
        match.act(0, Back())
    choose(match, "Slime", "Tackle", "Bat")
    with pytest.raises(Refused, match="not possible now"):
        match.act(0, Back())


def test_back_does_not_open_a_menu_that_was_skipped():
    with pytest.raises(Refused, match="no choice to take back"):
        in_fight("dummy").act(0, Back())


def test_the_fallen_are_not_offered():
    match = in_fight("gang")
    choose(match, "Slime", "Tackle", "Rat")
    match.wait(60_000)
    choose(match, "Slime", "Tackle", "Rat")
    adventure(match).progress.party[0].health = 0
    match.wait(60_000)
    assert (match.phase[-1], labels(match)) == ("action_select", ["Punch", "Uppercut"])
    choose(match, "Punch")
    assert labels(match) == ["Bat", "Beetle"]


@pytest.mark.parametrize(
    ("seat", "action", "cause"),
    [(0, Choose(2), "no option 2"), (0, Choose(-1), "no option -1"), (1, Choose(0), "friend's turn")],
)
def test_a_bad_choice_is_refused_with_its_cause(seat, action, cause):
    match = in_fight("dummy", seats=2)
    before = match.view()
    with pytest.raises(Refused, match=cause):
        match.act(seat, action)
    assert match.view() == before


def test_a_fight_stops_everyone_and_takes_no_steering():
    match = in_fight("dummy", seats=3)
    assert {(each["vx"], each["vy"]) for each in seen(match)["actors"]} == {(0, 0)}
    with pytest.raises(Refused, match="not possible now"):
        match.act(1, Steer(1, 0))


def turns(match, count):
    seats = []
    for _ in range(count):
        seats += match.waiting
        choose(match, "Heal")
        match.wait(60_000)
    return seats


def test_seats_take_turns_in_rotation():
    assert turns(in_fight("dummy", seats=3), 4) == [0, 1, 2, 0]


def test_a_seat_that_resigns_leaves_the_rotation_and_the_map():
    match = in_fight("dummy", seats=3)
    match.act(0, RESIGN)
    assert turns(match, 3) == [1, 2, 1]
    assert [each["seat"] for each in seen(match)["actors"]] == [1, 2]


def test_resigning_while_ones_move_plays_costs_the_next_friend_no_turn():
    match = in_fight("dummy", seats=3)
    choose(match, "Heal")
    match.act(0, RESIGN)
    match.wait(60_000)
    assert turns(match, 2) == [1, 2]


def test_losing_starts_the_adventure_again():
    match = in_fight("king", seats=2)
    while match.phase[-1] != "lose":
        if seen(match)["options"]:
            match.act(
                seen(match)["turn"], Choose(labels(match).index("Heal") if "Heal" in labels(match) else 0)
            )
        else:
            finish_animation(match)
    assert phases_since(match, -2) == ["enemy_action", "lose"]
    assert (health(match)["Slime"], health(match)["Fighter"]) == (0, 0)
    finish_animation(match)
    again, fresh = seen(match), seen(start(2))
    assert match.phase == ["match", "exploration"]
    assert again["defeats"] == 1
    for field in ("map", "things", "inventory", "party", "dewdrops", "quest", "enemies"):
        assert again[field] == fresh[field]
    assert [(a["x"], a["y"]) for a in again["actors"]] == [(a["x"], a["y"]) for a in fresh["actors"]]


def test_an_outage_does_not_cut_an_animation_short():
    match = in_fight("dummy")
    choose(match, "Tackle")
    match.pause(60_000)
    assert match.phase[-1] == "player_action"
    assert seen(match)["animation"] == {"at": match.now, "until": match.deadline}
