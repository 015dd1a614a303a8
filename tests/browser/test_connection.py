import asyncio
import re
import shutil
import signal

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.helpers import (
    button,
    create_room,
    heading,
    in_match,
    play_the_ai,
    region,
    room_code,
    said,
    say,
)
from tests.support.link import DOWN
from tests.support.waiting import async_wait_until

MARK = "window.sameLoad = true"


def offline(page):
    return page.get_by_text("You are offline")


async def reloaded(page):
    return not await page.evaluate("window.sameLoad")


def next_build(built_page, folder):
    """The same page as a later build gives it: with new names for all its own scripts."""
    shutil.copytree(built_page, folder)
    renamed = [path for path in folder.glob("assets/*.js") if not path.name.startswith(("boot-", "preact-"))]
    for path in [folder / "index.html", *renamed]:
        text = re.sub(r"\b(?!boot|preact)(\w+)-(\w+\.js)", r"\1-NEXT\2", path.read_text())
        path.write_text(text.replace('name="build" content="', 'name="build" content="next-'))
    for path in renamed:
        path.rename(path.with_name(path.name.replace("-", "-NEXT", 1)))
    return {"SPOREFIELD_PAGE": folder}


@pytest_asyncio.fixture(loop_scope="session")
async def mid_deploy(browse, start_site, start_link, built_page, tmp_path):
    """A page in a match on an old node, and its link, on which new connections reach the next build."""
    old, new = start_site(), start_site(env=next_build(built_page, tmp_path / "next"))
    link = start_link(old)
    page = await browse(at=link, outages=True)
    await play_the_ai(page)
    await page.evaluate(MARK)
    link.target_port = new.port
    return page, link


async def test_a_dropped_link_is_shown_and_the_page_catches_up(browse, connect, site, start_link):
    link = start_link(site)
    page = await browse(at=link, outages=True)
    await play_the_ai(page)
    friend = await (await connect()).join(room_code(page), watch=True)
    link.cut()
    await expect(offline(page)).to_be_visible()
    await friend.act({"type": "chat", "text": "missed"})
    await say(page, "queued")
    link.heal()
    await expect(said(page)).to_have_text(["missed", "queued"])
    await expect(offline(page)).to_have_count(0)
    await expect(region(page, "Players")).to_contain_text("Your move")


async def test_an_action_whose_reply_was_lost_counts_once(browse, connect, site, start_link):
    link = start_link(site)
    page = await browse(at=link, outages=True)
    await play_the_ai(page)
    friend = await connect()
    await friend.join(room_code(page), watch=True)

    async def stored():
        return [line["text"] for line in (await friend.request("chat_log", room=room_code(page)))["chat"]]

    link.black_hole(DOWN)
    await say(page, "once")
    await async_wait_until(stored)
    link.cut()
    link.heal()
    await say(page, "after")
    await expect(said(page)).to_have_text(["once", "after"])
    assert await stored() == ["once", "after"]


@pytest.mark.parametrize("reloads", [False, True], ids=["reconnect", "reload"])
async def test_someone_who_stood_up_and_never_heard_back_stays_standing(
    browse, connect, site, start_link, reloads
):
    link = start_link(site)
    page = await browse(at=link, outages=True)
    await page.clock.install()
    await create_room(page)
    friend = await (await connect()).join(room_code(page), watch=True)

    link.black_hole(DOWN)
    await button(page, "Stand up").click()
    await friend.wait_for(lambda room: room.view["seats"][0] is None)
    if reloads:
        # With the page's time stopped, it cannot reconnect and hear the news before the reload.
        await page.clock.pause_at(await page.evaluate("Date.now() / 1000") + 60)
    link.cut()
    link.heal()
    if reloads:
        await page.reload()
        await page.clock.resume()
    await say(page, "back")
    await expect(said(page)).to_have_text(["back"])
    await expect(page.get_by_text("You are watching.")).to_be_visible()


async def test_a_phone_that_slept_notices_its_dead_link(browse, connect, site, start_link):
    link = start_link(site)
    page = await browse(at=link, phone=True, outages=True)
    await play_the_ai(page)
    friend = await (await connect()).join(room_code(page), watch=True)
    link.black_hole()
    await friend.act({"type": "chat", "text": "wake up"})
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(offline(page)).to_be_visible()
    link.heal()
    await expect(said(page)).to_have_text(["wake up"])


async def test_two_tabs_are_one_player_and_both_follow(browse):
    first = await browse()
    second = await first.context.new_page()
    await asyncio.gather(first.goto("/"), second.goto("/"))
    await play_the_ai(first)
    await second.goto(first.url)
    await in_match(second)
    await say(second, "both")
    await expect(said(first)).to_have_text(["both"])
    await button(second, "Switch to dark").click()
    await expect(first.locator("html")).to_have_attribute("data-theme", "dark")
    await first.close()
    await button(second, "Resign").click()
    await button(second.get_by_role("dialog"), "Resign").click()
    await expect(region(second, "Result")).to_be_visible()


async def test_a_draining_node_hands_over_without_a_visible_break(browse, start_site, start_link):
    old, new = start_site(), start_site()
    link = start_link(old)
    page = await browse(at=link)
    await page.clock.install()
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket))
    await play_the_ai(page)
    canvas = await page.locator(".stage canvas").first.element_handle()

    # With the page's time stopped, a slow machine cannot make the break look long.
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000") + 60)
    link.target_port = new.port
    old.send_signal(signal.SIGTERM)
    await async_wait_until(sockets[0].is_closed)
    await say(page, "still here")
    await page.clock.run_for(200)
    await expect(said(page)).to_have_text(["still here"])
    await page.clock.run_for(2500)
    await expect(page.locator(".link-status")).to_be_empty()
    assert await canvas.evaluate("(canvas) => canvas.isConnected")


async def test_a_tab_carries_on_across_a_deploy_and_updates_when_it_moves(mid_deploy):
    page, link = mid_deploy
    link.drop_connections()
    await say(page, "carrying on")
    await expect(said(page)).to_have_text(["carrying on"])
    assert not await reloaded(page)

    await page.get_by_role("link", name="Leaderboard").click()
    await expect(heading(page, "Leaderboard")).to_be_visible()
    await expect(page.locator("meta[name=build]")).to_have_attribute("content", re.compile("^next-"))


async def test_a_chunk_that_a_deploy_took_away_means_a_reload(mid_deploy):
    page, _ = mid_deploy
    await page.get_by_role("link", name="Leaderboard").click()
    await expect(heading(page, "Leaderboard")).to_be_visible()
    assert await reloaded(page)


async def test_a_script_that_one_node_lacks_is_fetched_again(browse):
    page = await browse(outages=True)
    await page.route("**/assets/main-*.js", lambda route: route.fulfill(status=404), times=1)
    await page.goto("/", wait_until="commit")
    await expect(button(page, "Play the AI")).to_be_visible()


async def test_reloading_gives_up_rather_than_loop(browse):
    page = await browse(outages=True)
    await page.route("**/assets/rareScreens-*.js", lambda route: route.fulfill(status=404))
    loads = []
    page.on("request", lambda request: request.is_navigation_request() and loads.append(request))
    await page.goto("/me", wait_until="commit")
    await expect(page.get_by_role("alert")).to_contain_text("could not be loaded")
    assert len(loads) == 4


async def test_an_outage_of_redis_is_shown_and_loses_nothing(browse, start_site, start_link, redis_server):
    link = start_link(redis_server)
    page = await browse(at=start_site(redis=link.redis_url), outages=True)
    await play_the_ai(page)
    link.cut()
    await say(page, "through the storm")
    await expect(page.locator(".link-status")).not_to_be_empty()
    link.heal()
    await expect(said(page)).to_have_text(["through the storm"])
    await expect(page.locator(".link-status")).to_be_empty()
