"""A real node, page and browser for scripts that run outside pytest."""

import asyncio
import os
import subprocess
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import async_playwright

from sporefield.client import Client
from tests.browser.helpers import CLIENT
from tests.browser.spore.field import Duel
from tests.support.chromium import launch_options
from tests.support.stage import Stage


class Studio:
    def __init__(self, browser, url, rival):
        self.browser, self.url, self.rival = browser, url, rival

    async def page(self, **options):
        return await (await self.browser.new_context(base_url=self.url, **options)).new_page()

    async def duel(self, settings, **options):
        return await Duel.start(await self.page(**options), self.rival, **settings)


@asynccontextmanager
async def open_studio():
    with tempfile.TemporaryDirectory() as folder, Stage(Path(folder)) as stage:
        built = {"SPOREFIELD_PAGE": f"{folder}/page"}
        await asyncio.to_thread(
            subprocess.run, ["node", "build.js"], cwd=CLIENT, env=os.environ | built, check=True
        )
        node = stage.start_node(env=built)
        async with async_playwright() as playwright, Client(node.url, name="Basil") as rival:
            yield Studio(await playwright.chromium.launch(**launch_options()), node.url, rival)
