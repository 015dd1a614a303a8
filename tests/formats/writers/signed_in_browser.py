"""What the page keeps for a user who was a guest before, and in a tab whose sign-in was cut short."""

import json

from playwright.async_api import async_playwright, expect

from tests.browser.helpers import heading, pick_name
from tests.formats import dump
from tests.support.chromium import launch_options
from tests.support.signing import WITH_SECRET, signed


async def write(stage, folder, program):
    node = stage.start_node(*dump.FOR_EVER, env=WITH_SECRET, program=program)
    expect.set_options(timeout=30_000)
    async with async_playwright() as playwright:
        page = await (await playwright.chromium.launch(**launch_options())).new_page()
        await page.goto(f"{node.url}/me")
        await expect(page.get_by_label("Your name")).not_to_have_value("")
        await pick_name(page, "Guest Zoë")
        await expect(heading(page, "Guest Zoë")).to_be_visible()
        await page.goto(f"{node.url}/#jwt={signed('ada', name='Ada')}")
        await expect(page.get_by_role("link", name="Ada, your profile")).to_be_visible()
        node.kill()
        await page.evaluate("(token) => { location.hash = `jwt=${token}`; }", signed("bo"))
        await page.wait_for_function("() => !location.hash")
        kept = await page.evaluate("({localStorage: {...localStorage}, sessionStorage: {...sessionStorage}})")
    (folder / "storage.json").write_text(json.dumps(kept, indent=1, sort_keys=True) + "\n")
    with stage.redis.client() as client:
        dump.save(client, folder)
    return {"user": "Ada", "guest": "Guest Zoë"}
