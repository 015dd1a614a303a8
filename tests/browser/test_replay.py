import json
import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from sporefield.client import Client
from tests.browser.helpers import button, check_accessible, heading, region


async def played(site, game, settings):
    async with Client(site.url, name="Ada") as client:
        room = await client.create(game, settings, private=True)
        await room.act({"type": "add_ai", "level": "classic"})
        await room.act({"type": "start"})
        await room.act({"type": "autoplay", "level": "classic"})
        if game == "slime":
            await room.wait_for(lambda room: room.seq > 12)
            await room.act({"type": "resign"})
        return (await room.wait_for(lambda room: room.view["outcome"]))["replay"]


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def replay(site):
    return await played(site, "sporefield", {"grid_size": 6, "rounds_to_win": 1})


def scrubber(page):
    return page.get_by_role("slider", name="Position in the match")


async def test_a_replay_is_stepped_scrubbed_and_played(browse, replay):
    page = await browse()
    await page.goto(f"/replay/{replay}")
    await expect(region(page, "Players")).to_contain_text("Ada")
    last = await scrubber(page).get_attribute("max")
    assert int(last) >= 2
    await button(page, "Step forward").click()
    await expect(scrubber(page)).to_have_value("1")
    await page.keyboard.press("End")
    await expect(scrubber(page)).to_have_value(last)
    await page.keyboard.press("ArrowLeft")
    await expect(scrubber(page)).to_have_value(str(int(last) - 1))
    await scrubber(page).fill("0")
    await button(page, "Speed 1\u00d7").click()
    await button(page, "Play").click()
    await expect(scrubber(page)).to_have_value(last)
    await expect(button(page, "Play")).to_be_visible()


async def test_a_game_without_stops_is_replayed_in_real_time(browse, site):
    page = await browse()
    await page.goto(f"/replay/{await played(site, 'slime', {'seats': 2})}")
    await button(page, "Speed 1\u00d7").click()
    await button(page, "Speed 2\u00d7").click()
    await button(page, "Play").click()
    await expect(scrubber(page)).to_have_value(await scrubber(page).get_attribute("max"))
    await expect(button(page, "Analyse")).to_have_count(0)


async def test_a_download_opens_again_after_an_editor_has_resaved_it(browse, replay, tmp_path):
    page = await browse()
    await page.goto(f"/replay/{replay}")
    async with page.expect_download() as download:
        await button(page, "Download").click()
    text = (await (await download.value).path()).read_text()
    steps = await scrubber(page).get_attribute("max")
    await page.get_by_role("link", name="Open a file").click()

    file = tmp_path / "match.json"
    file.write_text(text[: len(text) // 2])
    await page.get_by_label("Choose a replay file").set_input_files(file)
    await expect(page.get_by_role("alert")).to_contain_text("JSON")

    resaved = json.dumps(json.loads(text), indent=400, sort_keys=True).replace("\n", "\r\n")
    assert len(resaved) > 30_000, "It should take several parts to upload."
    file.write_bytes(resaved.encode("utf-8-sig"))
    await page.get_by_label("Choose a replay file").set_input_files(file)
    await expect(scrubber(page)).to_have_attribute("max", steps)
    await expect(button(page, "Download")).to_have_count(0)


@pytest.mark.parametrize("phone", [False, True])
async def test_analyse_shows_progress_and_then_the_coachs_findings(browse, replay, phone):
    page = await browse(phone=phone, dark=phone)
    await page.add_init_script(
        """new MutationObserver(() => { window.sawProgress ||= !!document.querySelector("progress") })
             .observe(document, { childList: true, subtree: true })"""
    )
    await page.goto(f"/replay/{replay}")
    await expect(button(page, "Analyse")).to_be_visible()
    await check_accessible(page)
    await button(page, "Analyse").click()
    await expect(page.locator(".side")).to_contain_text(re.compile("chances", re.IGNORECASE))
    await expect(page.get_by_role("progressbar")).to_have_count(0)
    assert await page.evaluate("window.sawProgress")
    await check_accessible(page)


async def test_an_unknown_replay_says_so(browse):
    page = await browse()
    await page.goto("/replay/AAAAAAAAAAAAAA")
    await expect(heading(page, "No replay to show")).to_be_visible()
