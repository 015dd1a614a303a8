"""What an operator and a game's author can make the site's own screens say and look like."""

from dataclasses import replace

from playwright.async_api import expect

from sporefield.server import serve
from tests.browser.council import plain
from tests.browser.helpers import button, check_accessible, in_match, region, resign

PAGE = """
export function mount(element, { link }) {
  element.innerHTML = "<button>Speak</button>";
  element.firstChild.onclick = async () => { element.textContent = await link.act({ type: "speak" }); };
  return { update() {}, unmount() {} };
}
export const headline = () => "The owls win";
"""


async def test_the_accent_the_way_back_and_a_teams_headline(browse, module_redis, built_page, tmp_path):
    (tmp_path / "index.js").write_text(PAGE)
    (tmp_path / "home.json").write_text('{"accent": "#5b4bc4", "alone": {"seats": 2}}')
    flags = {"redis": module_redis.url, "page": built_page, "home_url": "https://www.club.example/games"}
    async with serve(games=[replace(plain, page=tmp_path)], port=0, **flags) as server:
        page = await browse(at=server, outages=True)
        await page.goto("/")
        await expect(button(page, "Play the AI")).to_have_css("background-color", "rgb(91, 75, 196)")
        await check_accessible(page)
        await button(page, "Switch to dark").click()
        await check_accessible(page)
        await button(page, "Play the AI").click()
        await in_match(page)
        await button(page, "Speak").click()
        await expect(page.locator(".stage")).to_have_text("true")
        await resign(page)
        await expect(region(page, "Result").get_by_role("heading")).to_have_text("The owls win")
        for place in page.get_by_role("banner"), region(page, "Result"):
            link = place.get_by_role("link", name="Back to club.example")
            await expect(link).to_have_attribute("href", flags["home_url"])
