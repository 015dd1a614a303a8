"""What a result does to ratings, and that no match is lost when several of a player's end at once."""

import asyncio
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from sporefield.room.state import Entrant
from sporefield.room.tape import MatchRecord
from sporefield.site.matches.rating import START, rate
from sporefield.store.client.store import Store
from sporefield.store.client.topology import read_url
from sporefield.store.site.ratings import RATING_VERSION, Ladder, Rating, changes_of
from tests.bench.ratings import Site, guests


def record(winners, reason="domination", players=("ada", "ben"), replay="A"):
    entrants = [Entrant(player, player, True, False, None, True) for player in players]
    return MatchRecord(1, replay, "game", 1, {}, entrants, 0, 0, 0, winners, reason, True, 0)


def rating(mu, sigma=5.0):
    return Rating(RATING_VERSION, round(START + 40 * (mu - 25)), mu, sigma, 3)


ratings = st.none() | st.builds(rating, st.floats(0, 60), st.floats(0.5, 8))


@settings(derandomize=True, deadline=None)
@given(ratings, ratings)
def test_a_win_never_costs_and_a_loss_never_pays(first, second):
    after, (won, lost) = rate(record([0]), [first, second])
    assert won >= 0 >= lost
    assert [one.matches for one in after] == [4 if before else 1 for before in (first, second)]
    assert rate(record([1]), [second, first])[1] == [lost, won]


def test_a_draw_pays_the_weaker_player_but_both_walking_away_pays_nobody():
    before = [rating(20), rating(30)]
    weak, strong = rate(record([], "draws"), before)[1]
    assert weak > 0 > strong
    assert max(rate(record([], "resign"), before)[1]) < 0


def test_a_draw_between_1900_and_1500_moves_both_towards_each_other():
    assert rate(record([], "draws"), [rating(35), rating(25)])[1] == [-27, 27]


@pytest.mark.parametrize("seed", range(3))
def test_throwaway_guests_lift_nobody_above_an_established_player(seed):
    site = Site(seed)
    assert not any(site.ratings[player].provisional for player in site.regulars)
    regular = site.regulars[15]
    before = site.ratings[regular].points
    assert site.beat(regular, guests(8, "first")).points == before

    farmed = site.beat("farmer", guests(8, "second"))
    assert START < farmed.points < site.beat("honest", site.regulars[11:19]).points
    assert site.beat("farmer", guests(100, "third")).provisional
    assert site.established_below("farmer") == 0
    assert site.beat("patient farmer", guests(8, "fourth") * 5).provisional


def test_two_newcomers_who_play_only_each_other_become_established():
    pair = [None, None]
    for number in range(9):
        assert not any(one and not one.provisional for one in pair)
        pair, _ = rate(record([number % 2]), pair)
    assert [one.provisional for one in pair] == [False, False]


async def test_matches_that_are_rated_at_the_same_moment_each_count_once(redis_server):
    store = Store(read_url(redis_server.url))
    await store.locate()
    ladder = Ladder(store, "game")
    records = [record([n % 2], players=("ada", f"rival{n}"), replay=f"A{n}") for n in range(10)]
    await asyncio.gather(*(ladder.rate(one, partial(rate, one), 60, 60) for one in records * 3))

    final, _ = await ladder.rank("ada")
    assert final.matches == 10
    assert final.points == START + sum([(await changes_of(store, one.replay))[0] for one in records])
    await store.close()


def test_places_order_the_changes_of_seats_that_did_not_win():
    match = record([2], players=("ada", "ben", "cy", "di"))
    _, (second, last, first, third) = rate(replace(match, places=[2, 4, 1, 3]), [None] * 4)
    assert first > second > third > last
    assert len(set(rate(match, [None] * 4)[1])) == 2
