"""The page that the guide has an author write, played to the end of a match."""

import pytest
from playwright.async_api import expect

from tests.browser.helpers import button, check_accessible, join_by_link, region, until_unshielded
from tests.support.guide import write_guide_game
from tests.support.installing import install


@pytest.mark.slow
async def test_a_friend_plays_it_on_a_phone(start_site, browse, connect, tmp_path):
    installed = install(write_guide_game(tmp_path), tmp_path / "installed")
    site = start_site("--games", "truffles", "--title", "Truffles", env=installed)
    room = await (await connect(at=site, name="Ann")).create("truffles", {"cards": 2})
    phone = await browse(at=site, phone=True)
    await join_by_link(phone, f"/r/{room.code}", "Bob")
    await button(phone, "I\u2019m ready").tap()
    await room.wait_for(lambda room: room.view["seats"][1] and room.view["seats"][1]["ready"])
    await room.act({"type": "start"})

    for mine, theirs in ("2", 1), ("1", 2):
        await room.wait_for(lambda room: room.my_turn)
        await expect(phone.locator(".truffles-pot")).to_have_text(f"{room.view['match']['pot']} in the pot")
        await until_unshielded(phone)
        await button(phone, mine).tap()
        await expect(button(phone, mine)).to_have_attribute("aria-pressed", "true")
        await check_accessible(phone)
        await room.act({"type": "bid", "card": theirs})

    await expect(region(phone, "Result")).to_be_visible()
    await expect(phone.get_by_text(f"Bob: {room.view['match']['scores'][1]}, last bid 1")).to_be_visible()
