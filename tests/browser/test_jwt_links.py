"""The page takes a token from `#jwt=…`, and is afterwards the right person."""

import msgpack
import pytest
from playwright.async_api import expect

from tests.browser.helpers import (
    address_of,
    button,
    heading,
    identity_of,
    in_match,
    pick_name,
    region,
    said,
    say,
)
from tests.support.signing import WITH_SECRET, signed

# Its sockets never open, as when the server is away.
MUTE_SOCKETS = "if (location.hash) window.WebSocket = class { OPEN = 1; close() {} }"


@pytest.fixture(scope="module")
def club(module_stage, built_page):
    return module_stage.start_node(env={"SPOREFIELD_PAGE": built_page} | WITH_SECRET)


def profile_link(page, name):
    return page.get_by_role("link", name=f"{name}, your profile")


async def be_a_guest(page):
    await page.goto("/me")
    await expect(page.get_by_label("Your name")).not_to_have_value("")
    await pick_name(page, "Guest")
    await expect(heading(page, "Guest")).to_be_visible()


async def change_hash(page, token):
    await page.evaluate("(token) => { location.hash = `jwt=${token}`; }", token)


async def play_as(page, token, name):
    await page.goto(f"/#jwt={token}")
    await expect(profile_link(page, name)).to_be_visible()
    await button(page, "Play the AI").click()
    await in_match(page)


async def test_the_token_signs_in_over_a_reload_and_is_kept_nowhere(browse, club):
    page, requests, token = await browse(at=club), [], signed("ada", name="Ada")
    page.on("request", lambda request: requests.append(request))
    await page.goto(f"/leaderboard?from=club#top&jwt={token}")
    await expect(profile_link(page, "Ada")).to_be_visible()
    await page.reload()
    await expect(profile_link(page, "Ada")).to_be_visible()

    assert page.url == f"{address_of(club)}/leaderboard?from=club#top"
    history = await (await page.context.new_cdp_session(page)).send("Page.getNavigationHistory")
    traces = [
        await page.evaluate("JSON.stringify([localStorage, sessionStorage, history.state])"),
        [entry["url"] for entry in history["entries"]],
        await page.context.cookies(),
        [request.headers for request in requests],
        club.log,
    ]
    assert token not in str(traces)
    assert not await page.context.cookies(), "nor does the pass take the guest's place in the cookie"


async def test_the_token_leaves_by_a_redirect(browse, club):
    """That keeps it off chrome://history, which this build of Chromium does not have."""
    page, token = await browse(at=club), signed("ada", name="Ada")
    await page.add_init_script("addEventListener('hashchange', (event) => { window.left = event.oldURL; })")
    await page.goto(f"/#jwt={token}")
    await expect(profile_link(page, "Ada")).to_be_visible()
    assert token in await page.evaluate("window.left")
    assert page.url == f"{address_of(club)}/"


@pytest.mark.parametrize(
    ("path", "shown", "title"),
    [("//", "/", "Rooms"), ("//me", "/me", "History"), ("/play", "/play", "No such page")],
)
async def test_a_mistyped_address_takes_the_token_too(browse, club, path, shown, title):
    page = await browse(at=club, outages=True)
    await page.goto(f"{address_of(club)}{path}#jwt={signed('ada', name='Ada')}")
    await expect(profile_link(page, "Ada")).to_be_visible()
    await expect(heading(page, title)).to_be_visible()
    assert page.url == address_of(club) + shown


async def test_a_token_in_the_query_is_removed_and_not_used(browse, club):
    page = await browse(at=club)
    await page.goto(f"/?jwt={signed('ada')}&from=club")
    await expect(page.get_by_role("main")).to_contain_text("must use “#jwt=”")
    assert page.url == f"{address_of(club)}/?from=club"
    assert await identity_of(page) is None
    await button(page, "Continue as a guest").click()
    await expect(button(page, "Play the AI")).to_be_visible()


async def test_a_reload_before_the_answer_does_not_go_on_as_the_former_player(browse, club):
    page = await browse(at=club)
    await be_a_guest(page)
    await page.add_init_script(MUTE_SOCKETS)
    await page.goto(f"/#jwt={signed('bo')}")
    assert page.url == f"{address_of(club)}/"
    await page.reload()
    await expect(page.get_by_role("main")).to_contain_text("reloaded before you were signed in")
    await button(page, "Continue as a guest").click()
    await expect(button(page, "Play the AI")).to_be_visible()
    await expect(profile_link(page, "Guest")).to_be_visible()


async def test_a_new_hash_switches_every_tab_and_takes_a_seat_and_the_guest_is_kept(browse, club, connect):
    room = await (await connect(at=club, name="Host")).create("sporefield", {"seats": 4})
    page = await browse(at=club)
    await be_a_guest(page)
    guest, other = await identity_of(page), await page.context.new_page()
    await other.goto("/")
    await page.goto(f"/r/{room.code}")
    await page.get_by_role("textbox", name="Message").fill("the guest's secret")

    for name in ("Cy", "Di"):
        await change_hash(page, signed(name.lower(), name=name))
        await expect(region(page, "Players")).to_contain_text(name)
        await expect(profile_link(other, name)).to_be_visible()
        await expect(page.get_by_role("textbox", name="Message")).to_have_value("")
    assert [seat["name"] for seat in room.view["seats"]] == ["Host", "Guest", "Cy", "Di"]
    assert "jwt" not in page.url

    await profile_link(other, "Di").click()
    await button(other, "Sign out").click()
    for tab in (page, other):
        await expect(profile_link(tab, "Guest")).to_be_visible()
    assert (await identity_of(page))["player"] == guest["player"]


async def test_a_token_that_has_run_out_ends_no_match(browse, club, start_link):
    link, hellos = start_link(club), []
    page = await browse(at=link, outages=True)
    await page.goto("/")
    await expect(button(page, "Play the AI")).to_be_visible()
    page.on("websocket", lambda socket: socket.once("framesent", lambda f: hellos.append(msgpack.unpackb(f))))
    await play_as(page, signed("eve", name="Eve"), "Eve")
    await page.evaluate("window.sameLoad = true")

    link.drop_connections()
    await say(page, "reconnected")
    await expect(said(page)).to_have_text(["reconnected"])
    assert ["jwt" in hello for hello in hellos] == [True] + [False] * (len(hellos) - 1)

    # The same user opens an old link again, and then a new one.
    for lasts in (-3600, 600):
        await change_hash(page, signed("eve", name="Eve", lasts=lasts))
        await say(page, str(lasts))
        await expect(said(page).last).to_have_text(str(lasts))
    await in_match(page)
    assert await page.evaluate("window.sameLoad")


async def test_someone_elses_bad_token_stops_the_tab_and_changes_nobody(browse, club, connect):
    room = await (await connect(at=club)).create("sporefield")
    page = await browse(at=club)
    await page.goto(f"/#jwt={signed('flo', name='Flo')}")
    await expect(profile_link(page, "Flo")).to_be_visible()
    before = await identity_of(page)
    for token in (signed("gus", lasts=-3600), "", "x" * 70_000):
        await page.goto("about:blank")
        await page.goto(f"/r/{room.code}#jwt={token}")
        await expect(heading(page, "That link did not sign you in")).to_be_visible()
    assert await identity_of(page) == before
    assert (await room.client.request("look", room=room.code))["view"]["seats"][1] is None


async def test_a_guest_outlasts_a_time_without_guests(browse, start_site, start_link):
    welcoming, strict = start_site(), start_site("--no-guests", env=WITH_SECRET)
    link = start_link(welcoming)
    page = await browse(at=link, outages=True)
    await be_a_guest(page)
    link.target_port = strict.port
    link.drop_connections()
    await expect(heading(page, "Sign in to play")).to_be_visible()
    link.target_port = welcoming.port
    await page.reload()
    await expect(region(page, "Another device")).to_be_visible()
    await expect(heading(page, "Guest")).to_be_visible()
