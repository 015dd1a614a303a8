import pytest_asyncio

from tests.browser.spore.field import COUNT_PAINTS, Duel


@pytest_asyncio.fixture(loop_scope="session")
async def duel(browse, connect):
    """Starts a match with these settings. Turns are not animated unless `motion` is asked for."""

    async def start(*, phone=False, dark=False, motion=False, **settings):
        page = await browse(phone=phone, dark=dark, reduced_motion="no-preference" if motion else "reduce")
        await page.add_init_script(COUNT_PAINTS)
        return await Duel.start(page, await connect(name="Rival"), **settings)

    return start
