"""What a visitor does, in the page's own words."""

import os
import re
from functools import cache
from pathlib import Path

from playwright.async_api import expect

CLIENT = Path(__file__).parents[2] / "client_web"

# Browsers trust 127.0.0.1 as they do HTTPS. Under a name, the page gets only what a home network gives it.
HOST = "spore.test"
ROOM_ADDRESS = re.compile(r"/r/\w+")
PASS = {"type": "move", "place": None, "sacrifice": []}


def address_of(node):
    return f"http://{HOST}:{node.port}"


def install_games(folder, games):
    """The environment of a node that has these games. Each is `module:name`, with a module of this folder."""
    metadata = folder / "outside-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: outside\nVersion: 1.0\n")
    lines = [f"{game} = tests.browser.{place}\n" for game, place in games.items()]
    (metadata / "entry_points.txt").write_text("".join(["[sporefield.games]\n", *lines]))
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(CLIENT.parent)])}


def storage(node, **values):
    """What a browser has kept from an earlier visit, for `browse(storage_state=...)`."""
    kept = [{"name": f"sporefield.{name}", "value": value} for name, value in values.items()]
    return {"origins": [{"origin": address_of(node), "localStorage": kept}]}


async def identity_of(page):
    return await page.evaluate("JSON.parse(localStorage.getItem('sporefield.identity'))")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def heading(page, name):
    return page.get_by_role("heading", name=name)


def toasts(page):
    return page.locator(".toasts")


def room_code(page):
    return ROOM_ADDRESS.search(page.url)[0].removeprefix("/r/")


async def in_match(*pages):
    for page in pages:
        await expect(button(page, "Resign")).to_be_visible()


async def play_the_ai(page, title="Spore Field"):
    await page.goto("/")
    await button(page, "Play the AI" if title == "Spore Field" else f"Play {title}").click()
    await in_match(page)


async def create_room(page, title="Spore Field", *, private=True):
    """Returns the invite link."""
    await page.goto("/")
    await button(page, "Create a room").click()
    await page.get_by_role("radio", name=title).check()
    await page.get_by_role("radio", name="Private" if private else "Public").check()
    await button(page, "Create").click()
    return await page.get_by_label("Invite link").input_value()


async def pick_name(page, name):
    await page.get_by_role("textbox", name="Your name").fill(name)
    await page.keyboard.press("Enter")


async def join_by_link(page, link, name):
    await page.goto(link)
    await pick_name(page, name)
    await expect(region(page, "Players")).to_be_visible()


async def configure(host, label, value):
    """Changes a setting in the lobby, by its title."""
    number = host.get_by_role("spinbutton", name=label, exact=True)
    choice = host.get_by_role("radiogroup", name=label, exact=True)
    await expect(number.or_(choice)).to_be_visible()
    if await number.count():
        await number.fill(str(value))
        await number.press("Enter")
    else:
        await choice.get_by_role("radio", name=str(value), exact=True).check()


async def start_match(host, *guests):
    for guest in guests:
        await button(guest, "I\u2019m ready").click()
    await button(host, "Start").click()
    await in_match(host, *guests)


async def pair(host, guest, settings=None, *, private=True):
    """A running match between the host and "Guest". `settings` are by title. Returns the invite link."""
    link = await create_room(host, private=private)
    for label, value in (settings or {}).items():
        await configure(host, label, value)
    await join_by_link(guest, link, "Guest")
    await start_match(host, guest)
    return link


async def against_client(page, client, seconds=0):
    link = await create_room(page)
    await configure(page, "Seconds a turn", seconds)
    room = await client.join(link)
    await room.wait_for(lambda room: room.view["settings"]["turn_seconds"] == seconds)
    await room.act({"type": "ready", "ready": True})
    await start_match(page)
    return room


async def resign(page):
    await button(page, "Resign").click()
    await button(page.get_by_role("dialog"), "Resign").click()
    await expect(region(page, "Result")).to_be_visible()


async def say(page, text):
    await page.get_by_role("textbox", name="Message").fill(text)
    await page.keyboard.press("Enter")


def chat_log(page):
    return page.get_by_role("log", name="Messages")


def said(page):
    return chat_log(page).locator(".chat-text")


async def quick_match(*pages):
    for page in pages:
        await page.goto("/")
        await button(page, "Quick match").click()
    await in_match(*pages)


async def until_drawn(page):
    """Until the page has answered whatever was last done to it."""
    await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")


async def until_unshielded(page):
    """Until a press no longer counts as a second press."""
    await page.locator(".press-shield").evaluate(
        "(shield) => Promise.allSettled(shield.getAnimations().map(({ finished }) => finished))"
    )


async def press_anew(page, key):
    await until_unshielded(page)
    await page.keyboard.press(key)


@cache
def _axe_source():
    return (CLIENT / "node_modules/axe-core/axe.min.js").read_text()


async def check_accessible(page):
    """No axe violation, and nothing that makes the page scroll sideways."""
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(_axe_source())
    violations = await page.evaluate(
        """async () => {
          const ending = document.getAnimations().filter((a) => a.effect.getTiming().iterations !== Infinity);
          for (const animation of ending) animation.finish();
          const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
          return violations.flatMap((v) => v.nodes.map((n) => `${v.id}: ${n.html} ${n.failureSummary}`));
        }"""
    )
    assert not violations, "\n".join(violations)
    assert await page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
