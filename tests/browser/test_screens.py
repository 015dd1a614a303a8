"""Every screen passes axe and fits its width. Those that need more set-up are checked in their own tests."""

import pytest
from playwright.async_api import expect

from tests.browser.helpers import (
    button,
    check_accessible,
    heading,
    pick_name,
    region,
    resign,
    room_code,
    say,
    start_match,
)

RUNNING = "document.getAnimations().length"


@pytest.mark.parametrize(
    ("phone", "dark"), [(False, False), (True, True)], ids=["desktop-light", "phone-dark"]
)
async def test_every_screen_is_accessible_in_both_themes(browse, connect, phone, dark):
    page = await browse(phone=phone, dark=dark)

    async def check(landmark):
        await expect(landmark).to_be_visible()
        await expect(page.get_by_text("Loading…")).to_have_count(0)
        for scheme in ("light", "dark"):
            await page.emulate_media(color_scheme=scheme)
            await expect(page.locator("html")).to_have_attribute("data-theme", scheme)
            await check_accessible(page)

    ada = await connect(name="Ada")
    listed = await ada.create("sporefield")
    await page.goto("/")
    await check(page.locator(f"[data-room='{listed.code}']"))
    await button(page, "Quick match").click()
    await check(button(page, "Play the AI meanwhile"))
    await button(page, "Cancel").click()

    await button(page, "Create a room").click()
    await check(page.get_by_role("dialog"))
    await button(page, "Create").click()
    await say(page, "Hello")
    await (await ada.join(room_code(page), watch=True)).act({"type": "chat", "text": "Hi"})
    await check(page.get_by_role("img", name="QR code"))
    await button(page, "Add easy AI").click()
    await start_match(page)
    await page.get_by_text("Rules", exact=True).click()
    await check(page.get_by_role("timer"))
    await resign(page)
    await check(region(page, "Result"))
    await page.get_by_role("link", name="Replay", exact=True).click()
    await check(button(page, "Download"))

    await page.goto(f"/r/{listed.code}")
    await check(heading(page, "Pick a name"))
    await pick_name(page, "Bo")
    await check(button(page, "I\u2019m ready"))
    await page.goto("/learn")
    await check(page.locator(".stage canvas").first)
    for path, title in {
        "/me": "History",
        "/leaderboard": "Leaderboard",
        "/replay": "Open a replay",
        "/r/AAAAAAAA": "No such room",
    }.items():
        await page.goto(path)
        await check(heading(page, title))


async def test_reduced_motion_stills_the_page(browse):
    page = await browse()
    await page.goto("/")
    await button(page, "Quick match").click()
    await page.wait_for_function(f"() => {RUNNING} > 0")
    await page.emulate_media(reduced_motion="reduce")
    await page.wait_for_function(f"() => {RUNNING} === 0")
    await expect(page.get_by_text("Looking for a rival")).to_be_visible()
