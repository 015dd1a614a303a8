"""A room whose game has failed."""

import pytest
from playwright.async_api import expect

from sporefield.room.view import HALTED
from tests.browser.helpers import (
    button,
    check_accessible,
    heading,
    in_match,
    join_by_link,
    region,
    said,
    say,
    toasts,
)
from tests.browser.spore.field import until
from tests.faults import fickle

pytestmark = pytest.mark.allow_tracebacks


async def halt(page, client):
    room = await client.create("fickle", {"flaw": "deadline", "clock": 50}, private=True)
    await join_by_link(page, f"/r/{room.code}", "Guest")
    await button(page, "I\u2019m ready").click()
    await until(room, lambda room: room.view["seats"][1]["ready"])
    await room.act({"type": "start"})
    await page.get_by_text("Act out of turn").click()
    await button(page, "Tap").click()
    await expect(heading(page, "The game has stopped")).to_be_visible()
    await expect(page.get_by_role("alert")).to_have_text(HALTED)


async def test_its_players_are_told_and_can_chat_and_leave_with_the_game_uninstalled(
    browse, connect, start_site, tmp_path
):
    node = start_site(env=fickle.install(tmp_path))
    page = await browse(at=node, phone=True, outages=True)
    await halt(page, await connect(at=node))
    node.kill()
    start_site(port=node.port)
    await page.reload()

    await say(page, "oh dear")
    await expect(said(page)).to_have_text(["oh dear"])
    await check_accessible(page)
    await page.goto("/")
    await expect(region(page, "Your games")).to_contain_text("Stopped by a fault")
    await page.go_back()
    await button(page, "Leave room").click()
    await expect(button(page, "Play the AI")).to_be_visible()


async def test_the_match_comes_back_when_the_game_is_mended(browse, connect, start_site, tmp_path):
    node = start_site(env=fickle.install(tmp_path))
    page = await browse(at=node, outages=True)
    await halt(page, await connect(at=node))
    node.kill()
    start_site(port=node.port, env=fickle.install(tmp_path, "mended"))
    await in_match(page)
    await expect(toasts(page)).to_contain_text("The game is running again.")
