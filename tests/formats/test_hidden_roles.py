"""Secrets, elimination, places, seat options and a game's version, as they were first stored."""

import pytest

from tests.formats import dump
from tests.formats.holds import assert_holds
from tests.support import site, village
from tests.support.wire import Wire

FOLDER = dump.sample("hidden_roles")
FACTS = dump.read_facts(FOLDER)


@pytest.mark.slow
async def test_the_night_goes_on_and_the_past_match_keeps_its_places(stage):
    with stage.redis.client() as client:
        dump.load(client, FOLDER)
    node = stage.start_node(*dump.FOR_EVER, env=village.install(stage.folder / "game", 2))
    ada, cy = [await Wire.open(node, token=FACTS[name]) for name in ("ada", "cy")]
    past, room = FACTS["past"], FACTS["room"]
    assert_holds(await site.settled(ada, past["replay"]), past)
    frames = site.unpack_frames(await ada.ok("replay", replay=past["replay"]))
    assert site.last_view(frames)["outcome"]["places"] == [2, 2, 2, 1]

    await site.enter(room, ada, cy)
    assert [wire.view(room)["waiting"] for wire in (ada, cy)] == [[], [2]]
    assert [seat["eliminated"] for seat in ada.view(room)["seats"]] == [False, False, False, True]
    for wire, howls in (ada, False), (cy, True):
        log = (await wire.ok("log", room=room))["updates"]
        assert ([{"kind": "howl", "by": 1}] in [update["events"] for update in log]) == howls
    await cy.act(room, "bite", seat=3)
    await ada.act(room, "end")
    await ada.phase(room, "finished")
    assert ada.view(room)["outcome"]["scores"] == [0.5, 0.5, 0.5, 20]
