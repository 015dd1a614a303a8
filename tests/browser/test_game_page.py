"""A page that comes from a game's own folder."""

import json

import pytest
from playwright.async_api import expect

from tests.browser.helpers import button, check_accessible, install_games, region, resign, said, say
from tests.browser.seating import move, seat_everyone, start

ENTRY = "**/games/senate/index.js*"
STYLED = "getComputedStyle(document.body).getPropertyValue('--senate')"
WITH_A_BUTTON = """
export const styles = ["style.css"];
export function mount(element, props) {
  const button = Object.assign(document.createElement("button"), { textContent: "Break" });
  element.append(button);
  props.setBusy(true);
  let update = () => {};
  const speak = () => props.link.act({ type: "speak" });
  const boom = () => { throw new Error("boom"); };
  %s;
  return { update: () => update(), unmount: boom };
}"""


def status(page):
    return page.locator(".senate-status")


async def serve_instead(page, source):
    await page.route(ENTRY, lambda route: route.fulfill(body=source, content_type="text/javascript"))


async def senate_of_three(page, connect, node, game="senate"):
    (bo,) = await seat_everyone(page, connect, node, game, clients=1, seats=3)
    await start(page, bo)
    return bo


async def expect_plain_page(page, words, cause):
    await expect(region(page, "Game").get_by_role("alert")).to_contain_text(words)
    await expect(region(page, "Game").locator("code")).to_contain_text(cause)
    assert await page.evaluate(STYLED) == ""


async def test_eight_play_on_a_phone_with_the_site_round_the_page(browse, connect, outside_site, start_link):
    link = start_link(outside_site)
    page = await browse(at=link, phone=True, viewport={"width": 360, "height": 640}, outages=True)
    logged = []
    page.on("console", lambda message: logged.append(message.text))
    bo, cy = await seat_everyone(page, connect, outside_site, "senate")
    await expect(page.get_by_text("8 benches")).to_be_attached()
    await expect(page.get_by_text("Speak in turn.")).to_be_attached()
    await start(page, bo)
    await expect(status(page)).to_have_text("Seat 0: talk")
    await expect(page.locator(".senate-benches li:has(.seat-mark)")).to_contain_text(
        ["Ada", "Bo", "Easy AI 5"]
    )
    assert await page.evaluate(STYLED) == "applied"
    stage = await page.locator(".senate").bounding_box()
    assert (stage["width"], stage["height"] >= 490) == (344, True)
    await expect(button(page, "Go on")).to_be_in_viewport(ratio=1)
    await check_accessible(page)

    await button(page, "Go on").click()
    await bo.wait_for(lambda room: room.my_turn)
    link.cut()
    await move("speak", bo, cy)
    link.heal()
    await expect(status(page)).to_have_text("Seat 0: ballot")
    await button(page, "Go on").click()
    await move("vote", bo, cy)
    await expect(status(page)).to_have_text("Seat 0: night")
    await button(page, "Go on").click()
    await move("steal", bo)
    await expect(region(page, "Result")).to_contain_text("1 left standing.")
    await say(page, "well played")
    await expect(said(page)).to_have_text(["well played"])

    await page.get_by_role("link", name="Replay").click()
    await expect(status(page)).to_have_text("Replay: talk")
    assert logged.count("unmounted") == 1
    await button(page, "Skip the talk").click()
    await expect(status(page)).to_have_text("Replay: ballot")
    await page.locator(".brand").click()
    await expect(button(page, "Create a room")).to_be_visible()
    assert await page.evaluate(STYLED) == ""


@pytest.mark.parametrize(
    ("source", "words", "cause"),
    [
        ("export function mount( {", "could not be loaded", "SyntaxError"),
        ("export default { mount() {} };", "could not be loaded", "no function named mount"),
        ("export const styles = 'gone.css'; export function mount() {}", "could not be loaded", "gone.css"),
        ("export function mount() { throw new Error('boom'); }", "stopped working", "boom"),
        ("export async function mount() { throw 'boom'; }", "stopped working", "boom"),
        ("export function mount() {}", "stopped working", "must return { update, unmount }"),
    ],
)
async def test_a_page_that_does_not_start_gives_way(browse, connect, outside_site, source, words, cause):
    faults = []
    page = await browse(at=outside_site, faults=faults)
    await serve_instead(page, source)
    bo = await senate_of_three(page, connect, outside_site)
    await expect_plain_page(page, words, cause)
    assert any(fault.startswith("The game's own page failed") for fault in faults)
    await button(page, "Speak").click()
    await bo.wait_for(lambda room: room.my_turn)


@pytest.mark.parametrize(
    "fault",
    [
        "button.onclick = boom",
        "button.onclick = async () => boom()",
        "button.onclick = () => { update = boom; speak(); }",
        "button.onclick = () => { props.link.subscribe(boom); speak(); }",
    ],
)
async def test_a_page_that_throws_later_gives_way(browse, connect, outside_site, fault):
    page = await browse(at=outside_site, faults=[])
    await serve_instead(page, WITH_A_BUTTON % fault)
    bo = await senate_of_three(page, connect, outside_site)
    await button(page, "Break").click()
    await expect_plain_page(page, "stopped working", "boom")
    await bo.act({"type": "resign"})
    await button(page, "Resign").click()
    await button(page.get_by_role("dialog"), "Resign").click()
    await expect(region(page, "Result")).to_be_visible()
    await button(page, "Try again").click()
    await expect(button(page, "Break")).to_be_visible()


async def test_faults_elsewhere_leave_the_board_alone(browse, connect, outside_site):
    faults = []
    page = await browse(at=outside_site, faults=faults)
    extras = "".join(
        f"export function {name}() {{ throw new Error('{name}'); }}"
        for name in ("mountRules", "mountPreview", "simultaneous")
    )
    await serve_instead(page, extras + WITH_A_BUTTON % "button.onclick = speak")
    bo = await senate_of_three(page, connect, outside_site)
    async with page.context.expect_event("weberror"):
        await page.evaluate("setTimeout(() => { throw new Error('an extension'); })")
    await button(page, "Break").click()
    await bo.wait_for(lambda room: room.my_turn)
    await expect(region(page, "Game")).to_have_count(0)
    assert sum("simultaneous" in fault for fault in faults) == 1


async def test_a_missing_folder_gives_the_plain_page(browse, connect, outside_site):
    page = await browse(at=outside_site, faults=[])
    await senate_of_three(page, connect, outside_site, "pageless")
    await expect_plain_page(page, "could not be loaded", "/games/pageless/index.js")
    assert "The page of pageless is not served: there is no folder" in outside_site.log


@pytest.mark.slow
async def test_a_page_that_hangs_in_loading_gives_way_until_it_comes(browse, connect, outside_site):
    page = await browse(at=outside_site, faults=[])
    await serve_instead(page, "await new Promise((go) => { window.go = go; });" + WITH_A_BUTTON % "")
    await senate_of_three(page, connect, outside_site)
    await expect_plain_page(page, "could not be loaded", "took over 8 seconds")
    await page.evaluate("go()")
    await expect(button(page, "Break")).to_be_visible()


@pytest.mark.parametrize("file", ["index.js", "style.css"])
async def test_one_failed_fetch_does_not_cost_the_page(browse, connect, outside_site, file):
    page = await browse(at=outside_site, outages=True)
    await page.route(f"**/games/senate/{file}", lambda route: route.abort(), times=1)
    await senate_of_three(page, connect, outside_site)
    await expect(status(page)).to_have_text("Seat 0: talk")


@pytest.mark.parametrize("game", ["senate", "retired"])
async def test_a_replay_has_the_page_of_its_version_even_if_not_offered(browse, connect, outside_site, game):
    client = await connect(at=outside_site)
    room = await client.create("senate", {"seats": 2})
    for action in {"type": "add_ai", "level": "easy"}, {"type": "start"}, {"type": "resign"}:
        await room.act(action)
    outcome = await room.wait_for(lambda room: room.view["outcome"])
    saved = json.loads((await client.request("replay_file", replay=outcome["replay"]))["file"])
    text = json.dumps(saved | {"game": game, "game_version": 1})
    page = await browse(at=outside_site)
    await page.goto("/replay")
    file = {"name": "old.json", "mimeType": "application/json", "buffer": text.encode()}
    await page.locator("input[type=file]").set_input_files(file)
    await expect(page.get_by_text("The first senate")).to_be_visible()


@pytest.mark.slow
async def test_through_a_deploy_a_match_keeps_its_page_and_the_next_gets_the_new_one(
    browse, connect, start_site, start_link, tmp_path
):
    old, new = (
        start_site(env=install_games(tmp_path / name, {"senate": f"council:{name}"}))
        for name in ("first", "senate")
    )
    link = start_link(old)
    page = await browse(at=link, outages=True, faults=[])
    (bo,) = await seat_everyone(page, connect, link, "senate", clients=1, seats=2)
    await start(page, bo)
    await expect(page.get_by_text("The first senate")).to_be_visible()
    link.target_port = new.port
    async with page.expect_response("**/games/senate@1/index.js"):
        link.cut()
        link.heal()
    await resign(page)
    await expect(page.get_by_text("The first senate")).to_be_visible()
    await bo.act({"type": "rematch"})
    await button(page, "Accept rematch").click()
    await expect(status(page)).to_have_text("Seat 0: talk")
