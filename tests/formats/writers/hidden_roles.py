"""A finished match with places, scores and seat options, and a night in which one wolf has acted."""

from tests.formats import dump
from tests.support import site, village
from tests.support.wire import Wire, start_match


async def write(stage, folder, program):
    node = stage.start_node(*dump.FOR_EVER, program=program, env=village.install(stage.folder / "game", 2))
    wires = ada, ben, cy, di = [await Wire.open(node, name=name) for name in ("Ada", "Ben", "Cy", "Di")]
    room = await start_match(*wires, game="village")

    async def night():
        for wolf in (ben, cy):
            await wolf.act(room, "bite", seat=3)

    await night()
    await ada.act(room, "end")
    await di.act(room, "room.options", options={"colour": "blue"})
    for wire in wires:
        await wire.act(room, "rematch")
    await night()
    seq = (await ada.act(room, "end"))["seq"]
    await ada.until(lambda: ada.rooms[room]["seq"] >= seq)
    past = await site.settled(ada, await site.replay_of(ada, room))
    for wire in wires:
        await wire.act(room, "rematch")
    await night()
    await ada.act(room, "sleep")
    await ben.act(room, "bite", seat=0)
    node.kill()
    with stage.redis.client() as client:
        dump.save(client, folder)
    return {"ada": ada.token, "cy": cy.token, "past": past, "room": room}
