"""What a `LocalMatch` tells an author's tests."""

from dataclasses import replace
from typing import Literal

import pytest
from msgspec import Struct

from sporefield.engine import Refused
from sporefield.testing import LocalMatch
from tests.testing.beans import Take, beans
from tests.testing.dice import dice
from tests.testing.village import Point, village


class Team(Struct):
    team: Literal["red", "blue"] = "red"


def test_each_seat_has_its_own_events_and_waiting():
    match = LocalMatch(village())
    seer = next(seat for seat in match.playing if match.view(seat)["match"]["role"] == "seer")
    assert (len(match.waiting), match.view(seer)["waiting"], match.view()["waiting"]) == (3, [seer], [])

    assert match.act(seer, Point(seer)) == []
    assert match.events(seer) == [{"kind": "match_start"}, {"kind": "seen", "target": seer, "role": "seer"}]
    assert match.events() == match.events((seer + 1) % 7) == [{"kind": "match_start"}]


def test_the_eliminated_are_told_from_the_resigned():
    match = LocalMatch(village())
    victim, quitter = [seat for seat in match.playing if seat not in match.waiting][:2]
    for seat in match.waiting:
        match.act(seat, Point(victim))
    match.act(quitter, {"type": "resign"})
    assert match.eliminated == [victim]
    assert set(match.playing) == set(range(7)) - {victim, quitter}


def test_seats_pick_their_options():
    game = replace(beans(), seat_options=Team)
    match = LocalMatch(game, {"seats": 3}, options=[Team("blue"), None, {"team": "blue"}])
    assert [seat["options"]["team"] for seat in match.view()["seats"]] == ["blue", "red", "blue"]
    with pytest.raises(Refused, match="not one of the choices"):
        LocalMatch(game, options=[{"team": "green"}])


def test_the_outcome_has_the_scores():
    match = LocalMatch(dice(), levels=["any", "any"])
    assert match.play_out().scores == match.view()["match"]["coins"]


def test_its_script_is_code_that_plays_the_same_match():
    match = LocalMatch(dice(), {"seats": 3}, seed=5, levels=["any"] * 3)
    match.set_online(1, False)
    match.pause(70)
    with pytest.raises(Refused, match="An AI is playing"):
        match.act(0, {"type": "bet", "coins": 1})
    match.play_out()
    names = {"game": dice(), "LocalMatch": LocalMatch}
    exec("\n".join(match.script.code()), names)
    assert (names["match"].view(), names["match"].events()) == (match.view(), match.events())


def test_only_an_ai_that_owes_a_move_can_make_one():
    with pytest.raises(Refused, match="No AI owes a move for seat 0"):
        LocalMatch(beans()).act_as_ai(0, Take(1))
