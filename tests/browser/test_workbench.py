"""The game that `sporefield new` writes, in the workbench of `sporefield dev`."""

import re

import pytest
from playwright.async_api import expect

from sporefield.dev.scaffold import write_game
from tests.support.dev import TALLY, Dev, write_files

pytestmark = pytest.mark.slow

PAGE = "stones/page/index.js"


@pytest.fixture
def dev(tmp_path, built_page):
    write_game(tmp_path / "stones")
    with Dev(tmp_path / "stones", "stones:game", SPOREFIELD_PAGE=built_page) as process:
        yield process


def pane(page, name):
    return page.frame_locator(f'iframe[title="{name}"]')


async def place(page, seat):
    await pane(page, f"Seat {seat}").locator(".stones-hand [aria-disabled=false]").first.click()


async def test_an_author_plays_every_seat_steps_back_and_sees_each_save(dev, browse):
    page = await browse(base_url=dev.url)
    tab = await page.context.new_page()
    await tab.goto("/")
    token = "JSON.parse(localStorage.getItem('sporefield.identity'))?.token"
    await expect(tab.get_by_role("heading", name="Stones").first).to_be_visible()
    own_token = await tab.evaluate(token)

    await page.bring_to_front()
    await page.goto("/dev/")
    await page.get_by_role("button", name="Settings").click()
    await page.get_by_label("Seats", exact=True).fill("3")
    await page.get_by_label("Height of the line").fill("30")
    await page.get_by_role("button", name="Restart with these").click()
    await expect(page.locator("iframe")).to_have_count(4)
    stack = pane(page, "Watcher").locator(".stones-stack > *")
    await place(page, 0)
    await expect(stack).to_have_count(1)
    await expect(pane(page, "Watcher").locator(".stones-hand button")).to_have_count(0)
    await expect(page.locator("#phases [aria-current]")).to_have_text(["match", "tower", "stacking"])
    await expect(page.locator("#state")).to_contain_text("Stone(seat=0")
    await expect(page.locator("#steps")).to_contain_text("seat 0: place size=")

    await page.get_by_role("region", name="Watcher").get_by_role("button", name="View").click()
    await expect(page.get_by_text("'hand': None")).to_be_visible()

    await page.get_by_label("Who plays seat 1").select_option("hard")
    await expect(stack).to_have_count(2)
    await page.get_by_role("button", name="Step back").click()
    await expect(stack).to_have_count(1)
    await page.get_by_role("button", name="Let the AI go on").click()
    await expect(stack).to_have_count(2)

    await tab.evaluate("document.body.id = 'before'")
    await dev.save(PAGE, ("Your turn", "Over to you"))
    await expect(pane(page, "Seat 2").get_by_text("Over to you")).to_be_visible()
    await expect(stack).to_have_count(2)
    await expect(tab.locator("#before")).to_have_count(0)

    await dev.save("stones/rules.py", ("= self.draw()", "= self.drew('<b>')"))
    await place(page, 2)
    await expect(page.locator("#problems pre")).to_contain_text("self.drew('<b>')")

    assert own_token
    assert await tab.evaluate(token) == own_token
    assert (await tab.evaluate("fetch('/identity').then((reply) => reply.text())")).strip() == own_token


async def test_a_fault_in_the_page_is_shown_with_its_place(dev, browser):
    async with await browser.new_context() as context:
        page = await context.new_page()
        await page.goto(f"{dev.url}/dev/")
        await expect(pane(page, "Seat 0").get_by_text("Your turn")).to_be_visible()
        line = (dev.cwd / PAGE).read_text().partition("const myTurn")[0].count("\n") + 1

        await dev.save(PAGE, ("waiting.includes(seat);", "waiting.holds(seat);"))
        await expect(page.locator("#problems")).to_contain_text(f"/games/stones/index.js:{line}:")
        await expect(page.locator("#problems")).to_contain_text("holds is not a function")
        await expect(page.locator("#problems")).not_to_contain_text("/assets/")

        await dev.save(PAGE, ("waiting.holds(seat);", "waiting..holds(seat);"))
        await expect(page.locator("#problems")).to_contain_text("SyntaxError")
        await expect(page.locator("#problems")).to_contain_text(f"/games/stones/index.js:{line}:")
        assert "The page failed\nSyntaxError" in dev.log

        await dev.save(PAGE, ("waiting..holds", "waiting.includes"))
        await expect(pane(page, "Seat 0").get_by_text("Your turn")).to_be_visible()
        await expect(page.locator("#problems")).to_be_empty()


async def test_the_settings_hold_still_and_the_clock_and_a_new_version_have_their_controls(
    tmp_path, built_page, browse
):
    with Dev(write_files(tmp_path / "game", TALLY), "tally:game", SPOREFIELD_PAGE=built_page) as dev:
        page = await browse(base_url=dev.url)
        await page.goto("/dev/")
        await expect(page.locator("iframe")).to_have_count(3)
        await page.get_by_role("button", name="Settings").click()
        await expect(page.get_by_label("Lucky charm").first.locator("option")).to_contain_text(["Old boot"])
        restart = page.get_by_role("button", name="Restart with these")
        place = await restart.bounding_box()
        await page.get_by_label("Turn ms").fill("90000")
        await page.get_by_label("Seats").fill("3")
        await expect(page.get_by_label("Lucky charm")).to_have_count(3)
        assert await restart.bounding_box() == place
        await restart.click()
        await expect(page.locator("iframe")).to_have_count(4)

        timer = pane(page, "Seat 0").get_by_role("timer")
        await page.get_by_role("button", name="Pause the clock").click()
        await expect(timer).to_have_css("font-size", "0px")
        await page.get_by_role("button", name="Skip to the deadline").click()
        await expect(page.locator("#steps")).to_have_text("1 the clock runs out")
        await expect(page.locator("#standing")).to_have_text("Paused, 90 s left")
        await page.get_by_role("button", name="Let the clock run").click()
        await expect(timer).to_have_text(re.compile(r"^1:\d\d$"))
        await expect(timer).not_to_have_css("font-size", "0px")

        last = 'page=Path("page"))\n'
        raised = "from dataclasses import replace\ngame = replace(game, version=2, older=(game,))\n"
        await dev.save("tally.py", (last, last + raised))
        await expect(page.locator("#cautions")).to_contain_text("This match stays on version 1")
        await page.get_by_role("button", name="Start a new match").click()
        await expect(page.locator("#cautions")).to_be_empty()
        await page.close()
