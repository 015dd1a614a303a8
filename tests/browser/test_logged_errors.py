"""The `browse` fixture holds a page's network errors against a test only while that test runs."""

import pytest_asyncio
from playwright.async_api import expect

from tests.browser.conftest import NETWORK_ERRORS


def is_network_error(message):
    return message.text.startswith(NETWORK_ERRORS)


@pytest_asyncio.fixture(loop_scope="session")
async def page_that_outlives_its_node(browse, start_site):
    node = start_site()
    page = await browse(at=node)
    yield page
    async with page.expect_console_message(is_network_error):
        node.kill()


async def test_a_node_may_be_torn_down_before_its_page(page_that_outlives_its_node):
    await page_that_outlives_its_node.goto("/me")
    await expect(page_that_outlives_its_node.get_by_label("Your name")).not_to_have_value("")


async def test_a_node_that_ends_during_the_test_is_a_fault(browse, start_site):
    node, faults = start_site(), []
    page = await browse(at=node, faults=faults)
    await page.goto("/me")
    await expect(page.get_by_label("Your name")).not_to_have_value("")
    async with page.expect_console_message(is_network_error) as logged:
        node.kill()
    assert (await logged.value).text in faults
