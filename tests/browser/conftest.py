"""One Chromium and one build of the page for the session.

`page = await browse()` is a new visitor with storage of their own. Anything that a page logs as an error
(an exception, a CSP violation, a failed load) fails the test.
"""

import os
import subprocess
from pathlib import Path

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from sporefield.client import Client
from tests.browser.helpers import CLIENT, HOST, address_of, install_games
from tests.support.back_end import start_api_node
from tests.support.chromium import launch_options
from tests.support.waiting import PATIENCE

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {
    "viewport": {"width": 360, "height": 740},
    "device_scale_factor": 2,
    "is_mobile": True,
    "has_touch": True,
}
TIMEOUT_MS = PATIENCE * 1000 / 2
NETWORK_ERRORS = ("WebSocket connection to", "Failed to load resource")
ENDED = pytest.StashKey[bool]()

expect.set_options(timeout=TIMEOUT_MS)


def pytest_collection_modifyitems(items):
    for item in items:
        if pytest_asyncio.is_async_test(item) and item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.asyncio(loop_scope="session"), append=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    finally:
        item.stash[ENDED] = True


@pytest.fixture(scope="session")
def built_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    subprocess.run(
        ["node", "build.js"], cwd=CLIENT, env={**os.environ, "SPOREFIELD_PAGE": str(folder)}, check=True
    )
    return folder


@pytest.fixture(scope="session")
def site(session_stage, built_page):
    """The node that tests share."""
    return session_stage.start_node(env={"SPOREFIELD_PAGE": built_page}, redis=session_stage.start_redis())


@pytest.fixture(scope="session")
def outside_games(session_stage):
    """The environment of a node that has other people's games. It offers all of them but `retired`."""
    games = {
        "picnic": "picnic:game",
        "outing": "picnic:outing",
        "council": "council:plain",
        **{game: f"council:{game}" for game in ("senate", "pageless", "retired")},
    }
    offered = ",".join(["sporefield", *list(games)[:-1]])
    return install_games(session_stage.folder / "outside", games) | {"SPOREFIELD_GAMES": offered}


@pytest.fixture(scope="session")
def outside_site(session_stage, built_page, outside_games):
    """A node with those games, and an API."""
    env = {"SPOREFIELD_PAGE": built_page, **outside_games}
    return start_api_node(session_stage, env=env, redis=session_stage.start_redis())


@pytest.fixture
def start_site(start_node, built_page):
    """Starts a node for this test alone; it takes what `start_node` takes."""

    def start(*flags, env=None, **options):
        return start_node(*flags, env={"SPOREFIELD_PAGE": built_page, **(env or {})}, **options)

    return start


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    options = launch_options()
    options["args"].append(f"--host-resolver-rules=MAP {HOST} 127.0.0.1")
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(**options)


@pytest_asyncio.fixture(loop_scope="session")
async def browse(browser, site, request):
    """`at` is another node or a link; `outages` allows network errors; the rest goes to Playwright.

    `faults` is a list that takes the page's errors, for a test that expects some.
    """
    contexts, errors = [], []

    async def open_page(*, phone=False, dark=False, at=site, outages=False, faults=errors, **options):
        def note(message):
            # After the test, its servers may be torn down before its pages are.
            may_be_down = outages or ENDED in request.node.stash
            if message.type == "error" and not (may_be_down and message.text.startswith(NETWORK_ERRORS)):
                faults.append(message.text)

        defaults = {"base_url": address_of(at), "color_scheme": "dark" if dark else "light"}
        context = await browser.new_context(**{**defaults, **(PHONE if phone else DESKTOP), **options})
        contexts.append(context)
        context.set_default_timeout(TIMEOUT_MS)
        context.on("console", note)
        context.on("weberror", lambda error: faults.append(error.error.stack or error.error.message))
        return await context.new_page()

    yield open_page
    logged = list(errors)
    for context in contexts:
        await context.close()
    assert not logged


@pytest_asyncio.fixture(loop_scope="session")
async def connect(site):
    """`await connect(name="Ada")` is a player without a browser, which is much quicker than one with."""
    clients = []

    async def connect_client(*, at=site, **options):
        clients.append(await Client(at.url, **options).connect())
        return clients[-1]

    yield connect_client
    for client in clients:
        await client.close()
