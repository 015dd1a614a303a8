import pytest
from playwright.async_api import expect

from tests.browser.helpers import (
    button,
    check_accessible,
    create_room,
    in_match,
    join_by_link,
    play_the_ai,
    region,
    toasts,
)


def fact(page, name):
    term = page.get_by_role("term").get_by_text(name, exact=True)
    return region(page, "Game").locator("dl > div").filter(has=term).last.locator("dd")


async def test_the_lobby_draws_every_kind_of_setting_from_its_type(browse, outside_site):
    page = await browse(at=outside_site)
    await create_room(page, "Picnic")
    await page.get_by_role("radio", name="River bank").check()
    await page.get_by_label("Month").select_option("August")
    await page.get_by_role("checkbox", name="Ants").check()
    await page.get_by_label("Motto").fill("<b>Share</b>")
    await page.get_by_label("Miles").fill("2.25")
    await page.keyboard.press("Enter")
    await expect(page.locator(".number-field", has=page.get_by_label("Miles"))).to_have_text("mi")
    await check_accessible(page)
    await button(page, "Start alone").click()
    chosen = {
        "Place": "river_bank",
        "Month": "august",
        "Ants": "yes",
        "Motto": "<b>Share</b>",
        "Miles": "2.25",
    }
    for name, value in chosen.items():
        await expect(fact(page, name)).to_have_text(value)


@pytest.mark.parametrize("phone", [False, True])
async def test_a_game_without_a_page_is_played_through_forms(browse, outside_site, phone):
    page = await browse(at=outside_site, phone=phone, dark=phone)
    await play_the_ai(page, "Picnic")
    await button(page, "Pack").click()
    await expect(toasts(page)).to_contain_text("Name a dish.")

    await page.get_by_label("Dish").fill("Pie")
    await page.get_by_label("Portions").fill("two")
    await button(page, "Pack").click()
    await expect(toasts(page)).to_contain_text("Item 1 in “Portions” must be a whole number.")

    await page.get_by_label("Portions").fill(" 2, 3  5")
    await page.get_by_label("Warm").check()
    await button(page, "Pack").click()
    for name, value in {"Dish": "Pie", "Portions": "2, 3, 5", "Price": "\u2013", "Warm": "yes"}.items():
        await expect(fact(page, name)).to_have_text(value)
    await check_accessible(page)

    await button(page, "Go home").click()
    await expect(region(page, "Result")).to_contain_text("You win!Well fed.")
    await page.get_by_role("link", name="Replay").click()
    await expect(fact(page, "Basket")).to_have_text("none")
    await button(page, "Step forward").click()
    await expect(fact(page, "Dish")).to_have_text("Pie")


async def test_a_friend_who_dropped_out_has_lost_in_the_room_as_in_history(browse, connect, outside_site):
    room = await (await connect(at=outside_site)).create("outing", {"seats": 2})
    page = await browse(at=outside_site)
    await join_by_link(page, f"/r/{room.code}", "Bo")
    await button(page, "I\u2019m ready").click()
    await room.wait_for(lambda room: room.view["seats"][1] and room.view["seats"][1]["ready"])
    await room.act({"type": "start"})
    await in_match(page)
    await button(page, "Resign").click()
    await button(page.get_by_role("dialog"), "Resign").click()
    await room.wait_for(lambda room: room.view["seats"][1]["resigned"])
    await room.act({"type": "go_home"})
    await expect(region(page, "Result")).to_contain_text("You lost: they won without you")
    await page.goto("/me")
    await expect(region(page, "History").get_by_role("listitem")).to_contain_text("Lostwith")


async def test_history_gains_a_match_that_is_filed_after_it_has_loaded(browse, connect, outside_site):
    room = await (await connect(at=outside_site)).create("outing", {"seats": 2})
    page = await browse(at=outside_site)
    await join_by_link(page, f"/r/{room.code}", "Bo")
    await button(page, "I\u2019m ready").click()
    await room.wait_for(lambda room: room.view["seats"][1] and room.view["seats"][1]["ready"])
    await room.act({"type": "start"})
    await in_match(page)
    await page.goto("/me")
    await expect(region(page, "History")).to_contain_text("Your finished matches will be here")
    await room.act({"type": "go_home"})
    await expect(region(page, "History").get_by_role("listitem")).to_contain_text("Outing")
