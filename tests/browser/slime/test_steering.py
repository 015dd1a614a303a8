import asyncio

from playwright.async_api import expect

from tests.browser.helpers import in_match, play_the_ai, toasts
from tests.browser.slime.walking import actor, drawn_at, holds, watching
from tests.support.link import UP
from tests.support.waiting import async_wait_until


async def drawn_where_the_server_has_it(page, room):
    async def agrees():
        x, y = await drawn_at(page)
        return abs(x - actor(room)["x"]) < 0.5 and abs(y - actor(room)["y"]) < 0.5

    await async_wait_until(agrees, "the page to agree with the server")


async def test_the_page_moves_before_the_server_has_heard_and_then_gives_way(browse, site, start_link):
    link = start_link(site)
    page = await browse(at=link)
    await play_the_ai(page, "Slime")
    async with watching(site, page) as room:
        start, _ = await drawn_at(page)
        link.black_hole(UP)
        await page.keyboard.down("KeyD")

        async def moved():
            return (await drawn_at(page))[0] > start + 30

        await async_wait_until(moved, "the predicted walk")
        assert actor(room)["dx"] == 0
        link.heal()
        await holds(room, 1, 0)
        await page.keyboard.up("KeyD")
        await holds(room, 0, 0)
        await drawn_where_the_server_has_it(page, room)


async def test_a_held_key_is_one_steer_and_losing_focus_or_typing_stops_it(browse, site):
    page = await browse()
    await play_the_ai(page, "Slime")
    async with watching(site, page) as room:
        await page.keyboard.down("KeyA")
        await holds(room, -1, 0)
        mark = actor(room)["mark"]
        for _ in range(20):
            await page.keyboard.down("KeyA")
        await page.evaluate("dispatchEvent(new Event('blur'))")
        await holds(room, 0, 0)
        assert actor(room)["mark"] == mark + 1
        await page.keyboard.up("KeyA")

        await page.keyboard.down("ArrowUp")
        await holds(room, 0, -1)
        await page.get_by_role("textbox", name="Message").focus()
        await holds(room, 0, 0)
        await page.keyboard.up("ArrowUp")
        await page.keyboard.type("wasd\n")
        await room.wait_for(lambda room: any(event.get("text") == "wasd" for event in room.events))
        assert actor(room)["mark"] == mark + 3


async def test_a_reload_in_mid_stride_comes_back_standing_in_the_same_place(browse, site):
    page = await browse()
    await play_the_ai(page, "Slime")
    async with watching(site, page) as room:
        start = actor(room)["x"]
        await page.keyboard.down("ArrowRight")
        await room.wait_for(lambda room: actor(room)["dx"])
        await page.reload()
        await in_match(page)
        await holds(room, 0, 0)
        assert actor(room)["x"] > start
        await drawn_where_the_server_has_it(page, room)


async def test_the_page_walks_on_after_its_node_is_killed_in_mid_stride(browse, start_site):
    node = start_site()
    page = await browse(at=node, outages=True)
    await play_the_ai(page, "Slime")
    async with watching(node, page) as room:
        await page.keyboard.down("ArrowRight")
        await holds(room, 1, 0)
        node.kill()
        await page.keyboard.up("ArrowRight")
        await asyncio.to_thread(node.start)
        await holds(room, 0, 0)
        await drawn_where_the_server_has_it(page, room)
        await page.keyboard.down("ArrowDown")
        await holds(room, 0, 1)
        await expect(toasts(page).locator(".toast-problem")).to_have_count(0)
