"""Today's page carries on from what a released page kept in the browser."""

import json

from playwright.async_api import expect

from tests.browser.helpers import address_of, button, chat_log, heading, in_match
from tests.browser.spore.field import Field
from tests.formats import dump
from tests.formats.writers.browser import reload_with_a_failed_script
from tests.support.signing import WITH_SECRET
from tests.support.wire import Wire

FOLDER = dump.sample("browser")
FACTS = dump.read_facts(FOLDER)
KEPT = json.loads((FOLDER / "storage.json").read_text())


async def test_the_player_preferences_draft_and_reloads_are_kept(browse, start_site, redis_server):
    with redis_server.client() as client:
        dump.load(client, FOLDER)
    node, room = start_site(*dump.FOR_EVER), FACTS["room"]
    local = [{"name": name, "value": value} for name, value in KEPT["localStorage"].items()]
    state = {"origins": [{"origin": address_of(node), "localStorage": local}]}
    page = await browse(at=node, storage_state=state, outages=True)
    await page.goto(f"/r/{room}")
    await in_match(page)
    await expect(page.get_by_role("link", name="Ada Zoë, your profile")).to_be_visible()
    await expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    await expect(button(page, "Turn sound on")).to_be_visible()
    await button(page, "Unmute chat").click()
    await button(page, "Unmute 1 person").click()
    await expect(chat_log(page)).to_contain_text("Muted words")

    ben = await Wire.open(node, token=FACTS["ben"])
    await ben.ok("join", room=room)
    await ben.act(room, "move", place=None)
    await Field(page, FACTS["size"]).press("Seal move")
    (reveal,) = await ben.until(lambda: ben.events(room, "reveal"))
    assert reveal["moves"][1] == {"place": FACTS["place"], "sacrifice": []}
    await ben.close()

    (earlier,) = json.loads(KEPT["sessionStorage"]["sporefield.reloads"])["times"]
    await page.evaluate("(kept) => { Object.assign(sessionStorage, kept); }", KEPT["sessionStorage"])
    await page.clock.set_fixed_time(earlier // 1000 + 10)
    await reload_with_a_failed_script(page)
    reloads = await page.evaluate("JSON.parse(sessionStorage.getItem('sporefield.reloads'))")
    assert reloads["times"][:-1] == [earlier]


async def test_a_user_their_former_guest_and_an_unfinished_sign_in_are_kept(browse, start_site, redis_server):
    folder = dump.sample("signed_in_browser")
    facts, kept = dump.read_facts(folder), json.loads((folder / "storage.json").read_text())
    with redis_server.client() as client:
        dump.load(client, folder)
    node = start_site(*dump.FOR_EVER, env=WITH_SECRET)
    local = [{"name": name, "value": value} for name, value in kept["localStorage"].items()]
    state = {"origins": [{"origin": address_of(node), "localStorage": local}]}
    page = await browse(at=node, storage_state=state)
    await page.goto("/me")
    await expect(button(page, "Sign out")).to_be_visible()
    await page.evaluate("(kept) => { Object.assign(sessionStorage, kept); }", kept["sessionStorage"])
    await page.reload()
    await expect(page.get_by_role("main")).to_contain_text("reloaded before you were signed in")
    await button(page, f"Continue as {facts['user']}").click()
    await button(page, "Sign out").click()
    await expect(heading(page, facts["guest"])).to_be_visible()
