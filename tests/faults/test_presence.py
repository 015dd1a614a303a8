"""Who shows as online when a node fails, and what can be done about a rival who has gone."""

import pytest

from tests.faults.steps import (
    caught_up,
    come_back,
    now_ms,
    online,
    play_out,
    short_match,
    sleep_until,
    start_nodes,
)

CLAIM_MS = 60_000


async def test_a_killed_nodes_players_are_offline_within_15_seconds(start_node, redis_server, connect):
    doomed, survivor = await start_nodes(start_node, redis_server, redis_server)
    ada, ben, watcher = await connect(doomed), await connect(survivor), await connect(doomed)
    room = await short_match(ada, ben)
    await watcher.ok("join", room=room, watch=True)
    await ben.until(lambda: ben.view(room)["watchers"] == 1)

    doomed.kill()
    killed = now_ms()

    await ben.until(lambda: online(ben, room) == [False, True] and ben.view(room)["watchers"] == 0)
    away_since = ben.view(room)["seats"][0]["claimable_at"] - CLAIM_MS
    assert killed <= away_since <= killed + 15_000


async def test_a_node_that_was_only_cut_off_brings_its_players_back(
    start_node, start_link, redis_server, connect
):
    link = start_link(redis_server)
    cut_off, other = await start_nodes(start_node, link.redis_url, redis_server)
    ada, ben, watcher = await connect(cut_off), await connect(other), await connect(cut_off)
    room = await short_match(ada, ben)
    await caught_up(room, (await watcher.ok("look", room=room))["seq"], ben)
    await watcher.ok("join", room=room, watch=True)
    await ben.until(lambda: ben.view(room)["watchers"] == 1)

    link.black_hole()
    await ben.until(lambda: online(ben, room) == [False, True] and ben.view(room)["watchers"] == 0)
    link.heal()

    await ben.until(lambda: online(ben, room) == [True, True] and ben.view(room)["watchers"] == 1)
    assert ben.view(room)["seats"][0]["claimable_at"] is None
    await play_out(room, ada, ben)
    await watcher.phase(room, "finished")


async def deserted_match(node, connect, **settings):
    ada, ben = await connect(node), await connect(node)
    room = await short_match(ada, ben, **settings)
    await ben.close()
    await ada.until(lambda: online(ada, room) == [True, False])
    return room, ada, ben


@pytest.mark.parametrize("action", [{"type": "claim"}, {"type": "replace", "level": "easy"}], ids=str)
@pytest.mark.parametrize(("clock", "cause"), [(0, "more seconds to come back"), (600, "without a clock")])
async def test_a_seat_cannot_be_taken_early_nor_where_a_clock_runs(
    module_node, connect, action, clock, cause
):
    room, ada, _ = await deserted_match(module_node, connect, turn_seconds=clock)

    assert cause in (await ada.error("act", room=room, action=action | {"seat": 1}))["message"]


@pytest.fixture(scope="module")
def impatient(module_stage):
    return module_stage.start_node("--claim-seconds", "0.5")


async def test_after_the_stated_wait_the_match_can_be_claimed(impatient, connect):
    room, ada, _ = await deserted_match(impatient, connect)
    await sleep_until(ada.view(room)["seats"][1]["claimable_at"] + 2)

    await ada.act(room, "claim", seat=1)

    await ada.phase(room, "finished")
    assert ada.view(room)["outcome"]["winners"] == [0]


async def test_or_the_seat_is_handed_to_the_ai_until_its_player_returns(impatient, connect):
    room, ada, ben = await deserted_match(impatient, connect)
    await sleep_until(ada.view(room)["seats"][1]["claimable_at"] + 2)

    await ada.act(room, "replace", seat=1, level="classic")
    await ada.until(lambda: ada.view(room)["match"]["moved"] == [1])

    ben = await come_back(connect, impatient, ben, room)
    assert ben.view(room)["seats"][1]["ai"] is None
    assert (await ada.refused(room, "claim", seat=1))["code"] == "illegal_action"
    await play_out(room, ada, ben)
