"""A room that a site's back end has set up."""

from playwright.async_api import expect

from tests.browser.helpers import button, check_accessible, in_match, region, resign, toasts
from tests.support.back_end import JWT_SECRET
from tests.support.signing import signed


async def test_the_lobby_says_whom_it_waits_for_and_offers_nothing_that_is_refused(
    browse, connect, outside_site
):
    seats = [{"user": name, "name": name} for name in ("Ada", "Bo", "Cy")]
    code = outside_site.api.open_room({"game": "council", "settings": {"seats": 3}, "seats": seats})
    page = await browse(at=outside_site, phone=True)
    await page.goto(f"/r/{code}#jwt={signed('Ada', JWT_SECRET, name='Ada')}")
    players = region(page, "Players")
    await expect(players.get_by_role("status")).to_contain_text(
        "Waiting for \u2068Bo\u2069 and \u2068Cy\u2069 to"
    )
    await expect(players.get_by_role("button")).to_have_count(0)
    await expect(button(page, "Leave room")).to_have_count(0)
    await expect(page.get_by_label("Invite link")).to_have_count(0)
    await page.get_by_role("link", name="Home").click()
    await expect(region(page, "Your games")).to_contain_text("Ada, Bo, Cy")
    await expect(button(page, f"Leave room {code}")).to_have_count(0)
    await page.get_by_role("link", name="Your match is waiting").click()
    await page.get_by_text("Invite someone to watch").click()
    await expect(page.get_by_label("Invite link")).to_be_visible()
    await expect(region(page, "Settings").locator("input")).to_have_count(0)
    await page.get_by_role("radio", name="Foxes").check()
    await expect(page.locator(".seat-picks").first).to_contain_text("Foxes")
    await check_accessible(page)

    stranger = await browse(at=outside_site)
    await stranger.goto(f"/r/{code}#jwt={signed('Di', JWT_SECRET, name='Di')}")
    await expect(toasts(stranger)).to_contain_text("Every seat is reserved")

    bo = await (await connect(at=outside_site, jwt=signed("Bo", JWT_SECRET))).join(code)
    await expect(players.get_by_role("status")).to_contain_text("Waiting for \u2068Cy\u2069 to join.")
    await (await connect(at=outside_site, jwt=signed("Cy", JWT_SECRET))).join(code)
    await in_match(page)
    await bo.leave()
    await resign(page)
    await expect(stranger.get_by_text("Its player has left")).to_be_visible()
    for refused in "Take a seat", "Sit here", "Stand up", "Change settings":
        await expect(button(stranger, refused)).to_have_count(0)
        await expect(button(page, refused)).to_have_count(0)
