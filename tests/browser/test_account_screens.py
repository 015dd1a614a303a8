"""What a user sees, what someone who is not let in sees, and the header of a site with its own name."""

import os

import pytest
from playwright.async_api import expect

from tests.browser.helpers import button, check_accessible, heading, identity_of, pick_name, region
from tests.support.checkout import ROOT
from tests.support.signing import WITH_SECRET, signed, turned_away

TITLE = "The Riverside Picnic and Board Game Society of Little Dunmow"


@pytest.fixture(scope="module")
def club(module_stage, built_page):
    metadata = module_stage.folder / "outing-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: outing\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[sporefield.games]\nouting = tests.browser.picnic:outing\n")
    env = {"SPOREFIELD_PAGE": built_page, "PYTHONPATH": os.pathsep.join([str(metadata.parent), str(ROOT)])}
    return module_stage.start_node(
        "--no-guests", "--title", TITLE, "--games", "outing", env=env | WITH_SECRET
    )


@pytest.fixture(scope="module")
def mixed(module_stage, built_page):
    return module_stage.start_node(env={"SPOREFIELD_PAGE": built_page} | WITH_SECRET)


async def test_an_invited_stranger_is_asked_to_sign_in_and_then_for_nothing_more(browse, club, connect):
    host = await connect(at=club, jwt=signed("host"))
    room = await host.create("outing")
    page = await browse(at=club, phone=True)
    await page.goto(f"/r/{room.code}")
    await expect(heading(page, "Sign in to play")).to_be_visible()
    await expect(page.get_by_role("navigation")).to_have_count(0)
    await check_accessible(page)

    await page.goto(f"/r/{room.code}#jwt={signed('ada', lasts=-1)}")
    await expect(page.get_by_role("main")).to_contain_text("The sign-in token has expired.")
    await expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)

    await page.goto(f"/r/{room.code}#jwt={signed('ada', name='Ada <b>')}")
    await expect(region(page, "Players")).to_contain_text("Ada <b>")


async def test_a_users_profile_has_only_what_works_and_nothing_of_ours(browse, club):
    page = await browse(at=club, phone=True)
    await page.goto(f"/me#jwt={signed('bo', name='Bo')}")
    await expect(region(page, "Account")).to_contain_text("Your name comes from your account")
    await expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(["Bo"])
    await expect(page.get_by_role("textbox")).to_have_count(0)
    await expect(region(page, "Rating")).to_have_count(0)
    await expect(page.get_by_role("banner")).to_contain_text(TITLE)
    assert "Spore" not in await page.locator("body").inner_text() + await page.title()
    await check_accessible(page)

    await page.goto("/leaderboard")
    await expect(heading(page, "No leaderboard")).to_be_visible()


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
