"""A site with a name and a game of its own."""

import re

import pytest_asyncio
from playwright.async_api import expect

from sporefield.client import Client
from sporefield.server import serve
from tests.browser.helpers import button, check_accessible, heading, in_match, room_code
from tests.server.riddle import riddle

OURS = re.compile("spore|slime|colon", re.IGNORECASE)
TITLE = "Ada & <b>Bob</b>'s club"


@pytest_asyncio.fixture(loop_scope="session")
async def own_site(built_page, redis_server):
    return lambda *games, **flags: serve(
        games=games, port=0, redis=redis_server.url, page=built_page, **flags
    )


async def test_it_shows_nothing_of_ours_and_plays_the_ai_with_eight_seats(own_site, browse):
    async with own_site(riddle("owl", seats=8, fewest=5), title=TITLE) as site:
        page = await browse(at=site, phone=True, outages=True)
        await page.goto("/")
        await expect(heading(page, "Riddle")).to_be_visible()
        await expect(page.get_by_text("A quick match needs 8 players.")).to_be_visible()
        await expect(page).to_have_title(TITLE)
        await expect(page.get_by_text("No rooms are open")).to_be_visible()
        assert not OURS.search(await page.locator("body").inner_text())
        await expect(page.locator("a[href='/learn']")).to_have_count(0)
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        await check_accessible(page)

        await button(page, "Play the AI").click()
        await in_match(page)
        async with Client(site.url) as watcher:
            room = await watcher.join(room_code(page), watch=True)
            assert [bool(seat["ai"]) for seat in room.view["seats"]] == [False] + [True] * 7


async def test_a_game_without_an_ai_offers_none_and_its_quick_match_waits_for_all(own_site, browse):
    async with own_site(riddle("owl", seats=3, fewest=2, levels={})) as site:
        page = await browse(at=site, outages=True)
        await page.goto("/")
        await expect(page).to_have_title("Riddle")
        await expect(button(page, "Create a room")).to_be_visible()
        await expect(page.get_by_role("button", name="Play")).to_have_count(0)
        await button(page, "Quick match").click()
        await expect(page.get_by_text("Looking for 2 others…")).to_be_visible()
        await expect(page.get_by_role("button", name="Play")).to_have_count(0)
        async with Client(site.url) as bob, Client(site.url) as cat:
            for client in (bob, cat):
                await client.request("quick_match", game="riddle")
            await page.wait_for_url("**/r/*")
            for client in (bob, cat):
                await client.join(room_code(page))
            await in_match(page)


async def test_the_replay_of_a_game_that_is_no_longer_offered_opens_on_its_own_page(own_site, browse):
    async with own_site("sporefield") as site, Client(site.url) as client:
        room = await client.create("sporefield")
        for action in ({"type": "add_ai", "level": "easy"}, {"type": "start"}, {"type": "resign"}):
            await room.act(action)
        replay = (await room.wait_for(lambda room: room.view["outcome"]))["replay"]
    async with own_site(riddle("owl")) as site:
        page = await browse(at=site, outages=True)
        await page.goto(f"/replay/{replay}")
        await expect(page.locator("canvas").first).to_be_visible()
