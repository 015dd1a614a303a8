"""What a user sees, what someone who is not let in sees, and the header of a site with its own name."""

import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from sporefield.engine import Action, Game, Phase, Table
from sporefield.server import serve
from tests.browser.helpers import (
    button,
    check_accessible,
    heading,
    identity_of,
    pick_name,
    region,
    until_unshielded,
)
from tests.browser.picnic import Plan
from tests.support.signing import SECRET, WITH_SECRET, signed, turned_away
from tests.support.site import replay_of, settled
from tests.support.wire import Wire

TITLE = "The Riverside Picnic and Board Game Society of Little Dunmow"


class Rest(Action, frozen=True):
    pass


class Walk(Phase[Table, dict[str, int]]):
    id = "match"
    actions = (Rest,)

    def initialize(self, settings):
        self.state = {}

    def apply_action(self, actor, action):
        self.table.finish([actor.seat], "tired", scores=[12])


OUTING = Game(id="outing", title="Outing", description="A walk.", match=Walk, settings=Plan, cooperative=True)


@pytest_asyncio.fixture(loop_scope="session")
async def club(module_redis, built_page):
    flags = {"title": TITLE, "guests": False, "jwt_secret": SECRET, "page": built_page}
    async with serve(games=[OUTING], port=0, redis=module_redis.url, **flags) as server:
        yield server


@pytest.fixture(scope="module")
def mixed(module_stage, built_page):
    return module_stage.start_node(env={"SPOREFIELD_PAGE": built_page} | WITH_SECRET)


async def test_an_invited_stranger_is_asked_to_sign_in_and_then_for_nothing_more(browse, club, connect):
    host = await connect(at=club, jwt=signed("host"))
    room = await host.create("outing")
    page = await browse(at=club, phone=True, outages=True)
    await page.goto(f"/r/{room.code}")
    await expect(heading(page, "Sign in to play")).to_be_visible()
    await expect(page.get_by_role("navigation")).to_have_count(0)
    await check_accessible(page)

    await page.goto(f"/r/{room.code}#jwt={signed('ada', lasts=-1)}")
    await expect(page.get_by_role("main")).to_contain_text("The sign-in token has expired.")
    await expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)

    await page.goto(f"/r/{room.code}#jwt={signed('ada', name='Ada <b>')}")
    await expect(region(page, "Players")).to_contain_text("Ada <b>")
    await expect(page.get_by_text("Change your name")).to_have_count(0)
    await host.close()


async def test_a_users_profile_has_only_what_works_and_nothing_of_ours(browse, club):
    bo = await Wire.open(f"ws://127.0.0.1:{club.port}/ws", jwt=signed("bo"))
    room = await bo.create("outing")
    await bo.act(room, "start")
    await bo.act(room, "rest")
    await settled(bo, await replay_of(bo, room))
    page = await browse(at=club, phone=True, outages=True)
    await page.goto(f"/me#jwt={signed('bo', name='Bo')}")
    await expect(region(page, "Account")).to_contain_text("Your name comes from your account")
    await expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(["Bo"])
    await expect(page.get_by_role("textbox")).to_have_count(0)
    await expect(region(page, "History")).to_contain_text("You scored 12.")
    await expect(page.get_by_role("banner").locator("img")).to_have_attribute("src", re.compile("^data:"))
    await expect(region(page, "Rating")).to_have_count(0)
    await expect(page.get_by_role("banner")).to_contain_text(TITLE)
    assert "Spore" not in await page.locator("body").inner_text() + await page.title()
    await check_accessible(page)

    await page.goto("/leaderboard")
    await expect(heading(page, "No leaderboard")).to_be_visible()


async def test_our_own_name_fits_a_phones_header(browse, mixed):
    page = await browse(at=mixed, phone=True)
    await page.goto("/me")
    await expect(page.get_by_role("navigation").get_by_role("link")).to_have_count(3)
    assert await page.locator(".brand span").evaluate("(name) => name.scrollWidth - name.clientWidth") == 0


async def test_signing_out_ends_the_pass_and_brings_back_the_guest(browse, mixed):
    page = await browse(at=mixed)
    await page.goto("/me")
    await expect(page.get_by_label("Your name")).not_to_have_value("")
    await pick_name(page, "Guest")
    await expect(heading(page, "Guest")).to_be_visible()
    await page.goto(f"/leaderboard#jwt={signed('cy')}")
    await expect(heading(page, "Leaderboard")).to_be_visible()
    await page.get_by_role("link", name="your profile").click()
    await pick_name(page, "Cy")
    await expect(heading(page, "Cy")).to_be_visible()

    await page.goto("/me#jwt=broken")
    await expect(heading(page, "That link did not sign you in")).to_be_visible()
    await check_accessible(page)
    await button(page, "Continue as Cy").click()

    await expect(region(page, "Account")).to_be_visible()
    token = (await identity_of(page))["token"]
    await button(page, "Sign out").click()
    await expect(heading(page, "Guest")).to_be_visible()
    await turned_away(mixed, token=token)


async def test_a_user_whose_sign_in_ends_is_told_and_is_not_made_a_guest_unasked(browse, mixed, connect):
    page = await browse(at=mixed)
    await page.goto(f"/me#jwt={signed('di', name='Di')}")
    await expect(heading(page, "Di")).to_be_visible()
    twin = await connect(at=mixed, token=(await identity_of(page))["token"])
    await twin.request("sign_out")
    await expect(heading(page, "You are signed out")).to_be_visible()
    await button(page, "Continue as a guest").click()
    await expect(region(page, "Another device")).to_contain_text("You are a guest")


async def test_a_stranger_is_sent_to_the_operators_own_page_with_the_way_back(
    browse, module_redis, built_page
):
    flags = {"guests": False, "jwt_secret": SECRET, "sign_in_url": "https://club.example/in?from=games"}
    async with serve(games=[OUTING], port=0, redis=module_redis.url, page=built_page, **flags) as server:
        page = await browse(at=server, phone=True, outages=True)
        await page.goto("/r/ACDEF")
        link = page.get_by_role("link", name="Sign in")
        await expect(link).to_have_attribute("href", "https://club.example/in?from=games&next=%2Fr%2FACDEF")
        await expect(page.get_by_role("main")).to_contain_text(f"{OUTING.description}Outing is for members.")
        await check_accessible(page)


async def test_the_plain_page_offers_the_forms_of_a_game_with_no_turns_and_no_view(browse, club, connect):
    token = signed("walker", name="Ada")
    room = await (await connect(at=club, jwt=token)).create("outing")
    await room.act({"type": "start"})
    page = await browse(at=club)
    await page.goto(f"/r/{room.code}#jwt={token}")
    await button(page, "Rest").click()
    await until_unshielded(page)
    await region(page, "Result").get_by_role("link", name="Replay").click()
    await expect(heading(page, "Match")).to_be_visible()
