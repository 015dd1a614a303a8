"""Elimination, places and scores."""

import pytest

from sporefield.room.root import Room

GUESTS = "ben", "cy", "di"


@pytest.fixture
def dawn(open_village):
    """Di, who wears the only blue hat, has been eliminated."""
    table = open_village(wolves=[1])
    for name in GUESTS:
        table.join(name)
    table.act("di", "room.options", options={"colour": "blue"})
    table.start(*GUESTS).act("ben", "bite", seat=3)
    return table


def test_an_eliminated_seat_is_out_of_play_without_having_resigned(dawn):
    seat, room = dawn.view()["seats"][3], dawn.machine.room
    assert (seat["eliminated"], seat["resigned"], seat["departure"]) == (True, False, None)
    assert (room.playing(), room.seat(3).eliminated, room.seat(0).eliminated) == ([0, 1, 2], True, False)
    for kind in ("end", "resign"):
        assert dawn.refusal("di", kind).message == "You are out of this match."


def test_an_eliminated_seat_can_win_even_after_its_player_has_left(dawn):
    dawn.leave("di")
    record = dawn.act("ada", "end").record
    outcome = dawn.view()["outcome"]
    assert (outcome["winners"], outcome["departures"]) == ([3], [None] * 4)
    assert outcome["places"] == record.places == [2, 2, 2, 1]
    assert outcome["scores"] == record.scores == [0.5, 0.5, 0.5, 10]


def test_an_eliminated_seat_cannot_be_claimed_but_can_claim(dawn):
    dawn.drop("di")
    dawn.drop("ada")
    dawn.wait(61)
    assert "can be claimed only" in dawn.refusal("ben", "claim", seat=3).message
    dawn.join("di")
    dawn.act("di", "replace", seat=0, level="plain")
    assert dawn.view()["seats"][0]["ai"] == "plain"


def test_the_last_seat_in_play_wins_by_resignation_with_no_places(dawn):
    dawn.act("ada", "resign")
    dawn.act("cy", "resign")
    outcome = dawn.view()["outcome"]
    assert (outcome["winners"], outcome["places"], outcome["scores"]) == ([1], None, None)


@pytest.mark.parametrize("onward", ["rematch", "to_lobby"])
def test_elimination_shows_until_the_room_moves_on(dawn, onward):
    dawn.act("ada", "end")
    assert dawn.view()["seats"][3]["eliminated"]
    for name in ("ada", *GUESTS) if onward == "rematch" else ["ada"]:
        dawn.act(name, onward)
    assert not dawn.view()["seats"][3]["eliminated"]


@pytest.mark.parametrize(
    ("places", "scores", "fault"),
    [
        ([1, 2], None, "one number for each of the 4 seats"),
        (None, dict.fromkeys(range(4), 1), "must be a list"),
        ([0, 1, 2, 3], None, "from 1 to 4"),
        ([1.0, 1, 1, 1], None, "whole number"),
        (None, [0, 0, 0, float("nan")], "each score"),
        (None, [0, 0, 0, "9"], "each score"),
    ],
)
def test_wrong_places_or_scores_fail_the_step(dawn, places, scores, fault):
    with pytest.raises(ValueError, match=fault):
        dawn.machine.room_step(dawn.now, Room.finish, [0], "won", places, scores)
    assert dawn.phase == "day"


@pytest.mark.parametrize("moved", [False, True])
def test_a_match_that_the_game_ends_for_a_departure_is_aborted_if_that_seat_never_moved(open_village, moved):
    table = open_village(wolves=[1]).start(*GUESTS)
    if moved:
        table.act("ben", "bite", seat=3)
    record = table.act("ben", "resign").record
    assert (record.reason, record.aborted) == ("hats", not moved)
