import gzip
import re

import pytest
from playwright.async_api import expect

from tests.browser.helpers import (
    ROOM_ADDRESS,
    address_of,
    button,
    create_room,
    heading,
    in_match,
    pick_name,
    play_the_ai,
    region,
    room_code,
    storage,
)

FIRST_LOAD_BYTES = 100_000


async def test_the_first_screen_and_a_board_load_in_under_100_kb_from_this_site_alone(
    browse, site, built_page
):
    page = await browse()
    urls = set()
    page.on("request", lambda request: urls.add(request.url))
    await page.goto("/")
    await expect(region(page, "Rooms")).to_be_visible()
    assert not any("RoomScreen" in url for url in urls)
    await play_the_ai(page)
    assert any("RoomScreen" in url for url in urls)
    await expect(page.locator(".stage canvas").first).to_be_visible()
    assert all(url.startswith(address_of(site)) for url in urls)
    paths = [url.removeprefix(address_of(site)) for url in urls]
    sent = [site.get(path, {"Accept-Encoding": "gzip"}).body for path in paths]
    assert b"Play the AI" in b"".join(gzip.decompress(body) for body in sent if body[:2] == b"\x1f\x8b")
    assert sum(map(len, sent)) < FIRST_LOAD_BYTES


async def test_one_click_starts_a_private_match_against_the_easy_ai_with_no_clock(browse, connect):
    page = await browse()
    await play_the_ai(page)
    assert not await page.evaluate("isSecureContext")
    room = await (await connect()).join(room_code(page), watch=True)
    assert room.view["private"]
    assert room.view["settings"]["turn_seconds"] == 0
    assert [seat["ai"] for seat in room.view["seats"]] == [None, "easy"]
    await expect(page.get_by_role("timer")).to_have_count(0)
    await expect(page).to_have_title(re.compile("Your move"))


async def test_a_double_click_starts_one_match_and_leaving_the_screen_keeps_it(browse):
    page = await browse()
    await page.goto("/")
    await button(page, "Play the AI").dblclick()
    await in_match(page)
    code = room_code(page)
    await page.get_by_role("link", name="Spore Field").click()
    await expect(region(page, "Your games").get_by_role("listitem")).to_have_count(1)
    await expect(page).to_have_title(re.compile(r"Your move \(1\)"))
    await page.get_by_role("link", name="Your move").click()
    await in_match(page)
    assert room_code(page) == code

    await page.go_back()
    await button(page, f"Leave room {code}").click()
    await button(page, "Resign and leave").click()
    await expect(region(page, "Your games")).to_have_count(0)


async def test_the_second_game_starts_with_one_click_too(browse):
    page = await browse(phone=True)
    await play_the_ai(page, "Slime")
    await expect(page.locator(".stage canvas").first).to_be_visible()
    await expect(page.get_by_role("timer")).to_have_count(0)


async def test_the_list_follows_public_rooms_and_never_shows_private_ones(browse, connect):
    page = await browse()
    await page.goto("/")
    host = await connect(name="Ada")
    hidden = await host.create("sporefield", private=True)
    room = await host.create("sporefield", {"grid_size": 8})
    row = page.locator(f"[data-room='{room.code}']")
    await expect(row).to_contain_text("AdaSpore Field · 1 seat free · Grid size: 8")
    await expect(row.get_by_role("link")).to_have_text("Join")
    await expect(page.locator(f"[data-room='{hidden.code}']")).to_have_count(0)

    await room.act({"type": "add_ai", "level": "easy"})
    await room.act({"type": "start"})
    await row.get_by_role("link", name="Watch").click()
    await pick_name(page, "Fan")
    await expect(page.get_by_text("1 watching")).to_be_visible()
    await expect(button(page, "Resign")).to_have_count(0)


async def test_a_code_is_found_however_it_is_typed(browse, connect):
    room = await (await connect()).create("sporefield", private=True)
    code = room.code
    page = await browse()
    await page.goto(f"/r/{code.lower()}")
    await pick_name(page, "Bo")
    await expect(page).to_have_url(re.compile(f"/r/{code}$"))
    spaced = f"  {code[:4].lower()} - {code[4:]} "
    for typed in [spaced, f"https://example.org/r/{code}?watch", f"Come: http://example.org/r/{code} now!"]:
        await page.get_by_role("link", name="Spore Field").click()
        await page.get_by_label("Room code or link").fill(typed)
        await page.keyboard.press("Enter")
        await expect(region(page, "Invite")).to_contain_text(code)


@pytest.mark.parametrize("path", ["/r/AAAAAAAA", "/r/%E0%A4%A", "/r/" + "x" * 300])
async def test_a_wrong_link_says_so_without_asking_for_a_name(browse, path):
    page = await browse()
    await page.goto(path)
    await expect(heading(page, "No such room")).to_be_visible()
    await page.get_by_role("link", name="Find a game").click()
    await expect(button(page, "Play the AI")).to_be_visible()


async def test_it_plays_where_storage_is_refused(browse):
    page = await browse()
    await page.add_init_script(
        "Storage.prototype.getItem = Storage.prototype.setItem = () => { throw new Error('blocked') }"
    )
    await play_the_ai(page)
    await expect(page).to_have_url(ROOM_ADDRESS)


@pytest.mark.parametrize(
    "saved", ["{", '{"version": 1, "token": 7, "rooms": null}', '{"version": 1, "token": "x"}']
)
async def test_damaged_storage_or_an_unknown_token_makes_a_new_player(browse, site, saved):
    page = await browse(storage_state=storage(site, identity=saved))
    assert ROOM_ADDRESS.search(await create_room(page))
