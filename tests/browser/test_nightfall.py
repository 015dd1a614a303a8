"""The example game, installed from its folder, is played to its end on a phone, watched and replayed."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.browser.helpers import button, check_accessible, join_by_link, region, until_unshielded
from tests.support.checkout import ROOT
from tests.support.installing import install

SMALL_PHONE = {"width": 360, "height": 640}
NAME = "<b>Ada</b>"


def house(page, seat):
    return page.locator(".nf-house").nth(seat)


async def press(page, name):
    await until_unshielded(page)
    await button(page, name).tap()


async def in_phase(page, phase):
    await expect(page.locator(".nf")).to_have_attribute("data-phase", phase)


@pytest.mark.slow
async def test_a_match_on_a_phone(start_site, browse, connect, tmp_path):
    site = start_site("--games", "nightfall", env=install(ROOT / "examples/nightfall", tmp_path))
    phone, watcher = await browse(at=site, phone=True, viewport=SMALL_PHONE), await browse(at=site, dark=True)
    clients = [await connect(at=site, name=NAME if n == 0 else f"Friend {n}") for n in range(4)]
    host = await clients[0].create("nightfall", {"seats": 5, "night_seconds": 8})
    rooms = [host, *[await client.join(host.code) for client in clients[1:]]]
    await join_by_link(phone, f"/r/{host.code}", "Mia")
    await join_by_link(watcher, f"/r/{host.code}", "Onlooker")
    await button(phone, "I\u2019m ready").tap()
    for room in rooms[1:]:
        await room.act({"type": "ready"})
    await host.wait_for(lambda room: all(seat["ready"] for seat in room.view["seats"][1:]))
    await host.act({"type": "start"})

    await in_phase(phone, "night")
    await asyncio.gather(*(room.wait_for(lambda room: room.view["match"]) for room in rooms))
    roles = [room.view["match"]["role"] for room in rooms]
    roles.append(next((role for role in ("wolf", "seer") if role not in roles), "villager"))
    wolf = roles.index("wolf")
    await expect(button(phone, roles[4].capitalize())).to_be_visible()
    await in_phase(watcher, "night")
    await expect(watcher.locator(".nf .nf-icon")).to_have_count(0)

    await in_phase(phone, "talk")
    await press(phone, roles[4].capitalize())
    await expect(phone.locator(".nf .nf-icon:visible")).to_have_count(0)
    await house(phone, 0).tap()
    await check_accessible(phone)
    await expect(button(phone, "I saw no wolf")).to_be_in_viewport(ratio=1)
    await press(phone, "Suspect")
    await expect(house(watcher, 4)).to_contain_text(f"suspects {NAME}")
    for room in rooms:
        await room.act({"type": "keep_quiet"})

    await in_phase(phone, "voting")
    if wolf == 4:
        await press(phone, "Abstain")
    else:
        await house(phone, wolf).tap()
        await press(phone, f"Banish {clients[wolf].name}")
    await expect(phone.get_by_text("Your vote is sealed.")).to_be_visible()
    for seat, room in enumerate(rooms):
        await room.act({"type": "vote", "target": None if seat == wolf else wolf})

    for page in phone, watcher:
        await expect(region(page, "Result")).to_contain_text("No wolf is left.")
        await expect(house(page, wolf)).to_contain_text("Wolf, banished")
        await check_accessible(page)

    await host.wait_for(lambda room: room.view["outcome"])
    await watcher.goto(f"/replay/{host.view['outcome']['replay']}")
    await watcher.get_by_text("Who was who").click()
    await expect(watcher.locator(".nf-cast li").nth(wolf)).to_contain_text("Wolf")
    await watcher.get_by_role("slider").press("End")
    await expect(region(watcher, "Diary")).to_contain_text(re.compile("Mia suspects.*was banished"))
