"""Rooms of the games in `council.py`: a browser in seat 0, clients after it, and the AI in the rest."""

from playwright.async_api import expect

from tests.browser.helpers import button, in_match, join_by_link, region

NAMES = ["Bo", "Cyrilla Wintergreen", "Di"]


async def seat_everyone(page, connect, node, game, *, clients=2, seats=8):
    """Returns the clients' rooms. The first client is the host."""
    host = await (await connect(at=node, name=NAMES[0])).create(game, {"seats": seats})
    await host.act({"type": "sit", "seat": 1})
    await join_by_link(page, f"/r/{host.code}", "Ada")
    rooms = [host]
    for name in NAMES[1:clients]:
        rooms.append(await (await connect(at=node, name=name)).join(host.code))
        await rooms[-1].act({"type": "ready", "ready": True})
    for _ in range(seats - clients - 1):
        await host.act({"type": "add_ai", "level": "easy"})
    return rooms


async def start(page, host):
    await button(page, "I\u2019m ready").click()
    await host.wait_for(lambda room: room.view["seats"][0]["ready"])
    await host.act({"type": "start"})
    await in_match(page)


async def move(action, *rooms):
    for room in rooms:
        await room.wait_for(lambda room: room.my_turn and action in room.view["actions"])
        await room.act({"type": action})


def standings(page):
    return region(page, "Players").locator(".standing")


async def expect_standings(page, *texts):
    await expect(standings(page)).to_have_text(list(texts))
