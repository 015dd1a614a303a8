"""Secrets and versions of a game, on real nodes."""

import pytest

from tests.support import site, village
from tests.support.wire import Wire

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def nodes(module_stage):
    environment = village.install(module_stage.folder / "game")
    return [module_stage.start_node(env=environment) for _ in range(2)]


async def seat_four(nodes, **settings):
    """Four players and a watcher, who have all seen night fall; and the room."""
    wires = host, *guests, watcher = [await Wire.open(nodes[number % 2]) for number in range(5)]
    room = await host.create("village", **settings)
    await watcher.ok("join", room=room, watch=True)
    for guest in guests:
        await guest.ok("join", room=room)
        await guest.act(room, "ready")
    await host.act(room, "start")
    for wire in wires:
        await wire.phase(room, "night")
    return wires, room


def seq_of(wire, room, kind):
    return next(
        one["seq"] for one in wire.updates(room) if kind in [event["kind"] for event in one["events"]]
    )


async def night_as_outsiders_see_it(nodes, wolves):
    """For a villager and a watcher: live, in a gap and in the log."""
    wires, room = await seat_four(nodes, wolves=wolves)
    for seat in wolves:
        assert wires[seat].view(room)["waiting"] == [seat]
        assert (await wires[4].ok("look", room=room))["view"]["waiting"] == []
        await wires[seat].act(room, "bite", seat=0)
    seen = []
    for wire in (wires[0], wires[4]):
        await wire.phase(room, "day")
        dusk, dawn = seq_of(wire, room, "match_start"), seq_of(wire, room, "dawn")
        returned = await Wire.open(nodes[1], token=wire.token)
        await returned.ok("join", room=room, watch=True, since=dusk)
        await returned.until(lambda returned=returned: returned.events(room, "dawn"))
        for updates in (
            wire.updates(room),
            returned.updates(room),
            (await wire.ok("log", room=room))["updates"],
        ):
            seen.append([without_names(update) for update in updates if dusk < update["seq"] <= dawn])
    return seen


def without_names(update):
    return update["phase"], update["events"], [change for change in update["patch"] if change[0] != ["seats"]]


async def test_outsiders_are_sent_the_same_whoever_and_however_many_the_wolves_are(nodes):
    one = await night_as_outsiders_see_it(nodes, [1])
    assert one == await night_as_outsiders_see_it(nodes, [3, 2])
    for *quiet, dawn in one:
        assert quiet == [(["match", "night"], [], [])] * 3
        assert dawn[1] == [{"kind": "dawn", "victim": 0}]


async def test_a_wolf_gets_its_events_live_in_a_gap_and_in_the_log_on_any_node(nodes):
    (_, ben, cy, *_), room = await seat_four(nodes)
    start, howl = cy.rooms[room]["seq"], {"kind": "howl", "by": 1}
    await ben.act(room, "bite", seat=0)
    assert await cy.until(lambda: cy.events(room, "howl")) == [howl]
    returned = await Wire.open(nodes[1], token=cy.token)
    await returned.ok("join", room=room, since=start)
    assert await returned.until(lambda: returned.events(room, "howl")) == [howl]
    assert [howl] in [update["events"] for update in (await cy.ok("log", room=room))["updates"]]
    lines = [(await wire.ok("my_rooms"))["rooms"][0] for wire in (ben, cy)]
    assert [line["your_move"] for line in lines] == [False, True]


async def test_ai_wolves_are_asked_as_usual_and_the_replay_shows_only_what_a_watcher_saw(nodes):
    ada = await Wire.open(nodes[0])
    room = await ada.create("village")
    for _ in range(3):
        await ada.act(room, "add_ai", level="plain")
    await ada.act(room, "room.options", options={"colour": "blue"})
    await ada.act(room, "start")
    replay = await site.replay_of(ada, room)
    past = await site.settled(ada, replay)
    assert (past["winners"], past["places"], past["scores"]) == ([0], [1, 2, 2, 2], [10, 0.5, 0.5, 0.5])
    frames = site.unpack_frames(await ada.ok("replay", replay=replay))
    assert [event["kind"] for frame in frames for event in frame["events"]] == [
        "match_start",
        "dawn",
        "match_end",
    ]
    assert frames[0]["view"]["waiting"] == []
    assert site.last_view(frames)["outcome"]["places"] == past["places"]


async def test_a_deploy_leaves_a_running_match_its_rules_ai_queries_and_replay(stage):
    old = stage.start_node(env=village.install(stage.folder / "game"))
    ada = await Wire.open(old)
    room = await ada.create("village", seats=2, wolves=[0])
    await ada.act(room, "add_ai", level="plain")
    await ada.act(room, "room.options", options={"colour": "blue"})
    await ada.act(room, "start")
    old.kill()

    ada = await Wire.open(stage.start_node(env=village.install(stage.folder / "game", 2)), token=ada.token)
    await ada.ok("join", room=room)
    assert (await ada.ok("query", room=room, name="edition"))["answer"] == "first"
    await ada.act(room, "bite", seat=0)
    frames = site.unpack_frames(await ada.ok("replay", replay=await site.replay_of(ada, room)))
    assert ada.view(room)["outcome"]["scores"] == site.last_view(frames)["outcome"]["scores"] == [10, 0.5]
