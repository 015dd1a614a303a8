"""The plain page and the room round it, for turns, secrets, teams and more than four seats."""

import pytest
from playwright.async_api import expect

from tests.browser.helpers import button, check_accessible, create_room, region, toasts
from tests.browser.seating import expect_standings, move, seat_everyone, standings, start

SMALL_PHONE = {"phone": True, "viewport": {"width": 360, "height": 640}}
LOOKS = """(marks) => marks.map((mark) =>
  [getComputedStyle(mark.firstChild).fill, mark.lastChild.getAttribute("d") ?? mark.textContent])"""


async def play_to_the_end(page, bo, cy):
    await button(page, "Speak").click()
    await move("speak", bo, cy)
    await page.get_by_label("Target").fill("2")
    await button(page, "Vote").click()
    await move("vote", bo, cy)
    await button(page, "Steal").click()
    await move("steal", bo)


async def test_only_a_seat_that_was_seen_to_move_has_moved(browse, connect, outside_site):
    page, watcher = await browse(at=outside_site), await browse(at=outside_site)
    bo, cy = await seat_everyone(page, connect, outside_site, "council", seats=4)
    await start(page, bo)
    await watcher.goto(f"/r/{bo.code}?watch")
    await button(watcher, "Watch").click()
    await expect_standings(page, "Your move", "", "", "")

    await button(page, "Speak").click()
    await expect_standings(page, "You", "Thinking", "", "")
    await expect(button(page, "Speak")).to_be_hidden()
    await expect(region(page, "Game")).to_contain_text("Waiting for Bo.")

    await move("speak", bo, cy)
    await move("vote", cy)
    await expect_standings(page, "Your move", "Thinking", "Moved", "Moved")

    await button(page, "Vote").click()
    await move("vote", bo)
    await expect(button(page, "Steal")).to_be_visible()
    await expect_standings(page, "Your move", "", "Out", "")
    await expect_standings(watcher, "", "", "Out", "")
    await button(page, "Steal").click()
    await expect_standings(page, "You", "", "Out", "")
    await expect(region(page, "Game")).to_contain_text("The game is not waiting for you.")


async def test_an_eliminated_player_is_told_and_has_nothing_to_press(browse, connect, outside_site):
    page = await browse(at=outside_site)
    (bo,) = await seat_everyone(page, connect, outside_site, "council", clients=1, seats=3)
    await start(page, bo)
    await button(page, "Speak").click()
    await move("speak", bo)
    await button(page, "Vote").click()
    await bo.wait_for(lambda room: room.view["waiting"] == [1])
    await bo.act({"type": "vote", "target": 0})
    await expect(toasts(page)).to_contain_text("You are out of this match.")
    await expect(standings(page).first).to_have_text("You ·Out")
    await expect(button(page, "Leave room")).to_be_visible()
    await expect(button(page, "Resign")).to_have_count(0)
    await expect(region(page, "Game").locator("form")).to_have_count(0)


@pytest.mark.slow
async def test_an_idle_player_with_no_move_in_a_secret_phase_can_answer(
    browse, connect, start_site, outside_games
):
    node = start_site("--claim-seconds", "1", env=outside_games)
    page = await browse(at=node, **SMALL_PHONE)
    (bo,) = await seat_everyone(page, connect, node, "council", clients=1, seats=3)
    await start(page, bo)
    await button(page, "Speak").click()
    await move("speak", bo)
    await button(page, "Vote").click()
    await move("vote", bo)
    await button(page, "Steal").click()
    await expect(page.get_by_text("Are you still there?")).to_be_in_viewport()
    idle = await bo.wait_for(lambda room: room.view["seats"][0]["claimable_at"])
    await button(page, "I\u2019m here").click()
    await bo.wait_for(lambda room: room.view["seats"][0]["claimable_at"] != idle)


async def test_seats_pick_options_and_a_team_wins(browse, connect, outside_site):
    page = await browse(at=outside_site, **SMALL_PHONE)
    bo, cy = await seat_everyone(page, connect, outside_site, "council")
    seats = page.get_by_role("list", name="Seats").get_by_role("listitem")
    await page.get_by_role("radio", name="Foxes").check()
    await page.get_by_label("Motto").fill("<i>eat_it")
    await page.keyboard.press("Enter")
    await bo.wait_for(
        lambda room: room.view["seats"][0]["options"] == {"team": "foxes", "motto": "<i>eat_it"}
    )
    await expect(seats.first).to_contain_text("Motto: <i>eat_it")
    await page.get_by_label("Motto").fill("Far too long a motto")
    await page.keyboard.press("Enter")
    await expect(toasts(page)).to_contain_text("“Motto”")
    await page.get_by_role("radio", name="Owls").check()
    await cy.act({"type": "room.options", "options": {"team": "foxes"}})
    for seat in 4, 5, 7:
        await bo.act({"type": "room.options", "options": {"team": "foxes"}, "seat": seat})
    await expect(seats.filter(has_text="Team: Foxes")).to_have_count(4)
    await check_accessible(page)

    await start(page, bo)
    await play_to_the_end(page, bo, cy)
    result = region(page, "Result")
    await expect(result).to_contain_text("and 2 others win")
    marks = await result.locator(".winners .seat-mark").evaluate_all(
        "(all) => all.map((m) => m.classList[1])"
    )
    assert marks == ["seat-2", "seat-4", "seat-5", "seat-7"]
    await expect_standings(page, "You", "", "Won", "", "Won", "Won", "", "Won")
    await expect(button(page, "Rematch")).to_be_in_viewport(ratio=1)
    await check_accessible(page)


async def test_the_host_picks_for_an_ai(browse, outside_site):
    page = await browse(at=outside_site)
    await create_room(page, "Council")
    await button(page, "Add easy AI").click()
    await button(page, "Set options for Easy AI").click()
    await page.get_by_role("dialog").get_by_role("radio", name="Foxes").check()
    await button(page, "Done").click()
    await expect(page.locator(".seat-picks")).to_contain_text(["Team: Owls", "Team: Foxes"])


@pytest.mark.parametrize("seats", [8, 12])
async def test_every_seat_has_its_own_look_place_and_score(browse, connect, outside_site, seats):
    page = await browse(at=outside_site, dark=seats > 8)
    bo, cy = await seat_everyone(page, connect, outside_site, "council", seats=seats)
    await start(page, bo)
    looks = await region(page, "Players").locator(".seat-mark").evaluate_all(LOOKS)
    assert len({colour for colour, _ in looks}) == 8
    assert len({shape for _, shape in looks}) == seats

    await play_to_the_end(page, bo, cy)
    await expect(region(page, "Result")).to_contain_text(f"You came {seats}th of {seats}, with a score of 0.")
    await expect_standings(page, "You", *[""] * (seats - 1))
    ranking = page.get_by_role("list", name="Standings").get_by_role("listitem")
    await expect(ranking).to_have_count(seats)
    await expect(ranking.nth(seats - 3)).to_have_text(f"{seats - 2}th Cyrilla Wintergreen 2,001")
    await expect(region(page, "Players").locator(".player-name").last).to_have_text(f"Easy AI {seats - 3}")
    for width, height in (360, 640), (1280, 800):
        await page.set_viewport_size({"width": width, "height": height})
        await expect(ranking.nth(7)).to_be_in_viewport(ratio=0.9)
        await expect(button(page, "Rematch")).to_be_in_viewport(ratio=1)
        await ranking.last.scroll_into_view_if_needed()
        await expect(ranking.last).to_be_in_viewport(ratio=0.9)
        await check_accessible(page)
        await ranking.first.scroll_into_view_if_needed()

    await page.get_by_role("link", name="Replay").click()
    await expect(button(page, "To the end")).to_be_visible()
    await expect(ranking.nth(seats - 2)).to_have_text(f"{seats - 1}th Bo 1,000.5")
    await expect(region(page, "Players").locator(".out")).to_have_count(0)
    await button(page, "To the end").click()
    await expect(region(page, "Players").locator(".out").first).to_contain_text("Cyrilla")


async def test_on_a_phone_a_notice_leaves_the_way_to_the_chat(browse, connect, outside_site):
    page = await browse(at=outside_site, **SMALL_PHONE)
    (bo,) = await seat_everyone(page, connect, outside_site, "council", clients=1, seats=3)
    await start(page, bo)
    await bo.act({"type": "chat", "text": "Hello"})
    await expect(toasts(page)).to_contain_text("Hello")
    notice, more = (
        await page.locator(".toast:visible").bounding_box(),
        await button(page, "More").bounding_box(),
    )
    assert notice["x"] >= more["x"] + more["width"]
