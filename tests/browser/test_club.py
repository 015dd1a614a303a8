"""The example in examples/club, from signing in to its table."""

import re
import sys
import urllib.error
import urllib.request
from datetime import UTC, datetime

import pytest
from playwright.async_api import expect
from standardwebhooks.webhooks import Webhook

from tests.browser.helpers import address_of, button, check_accessible, heading, in_match, region, resign
from tests.support.back_end import SECRETS, Api, webhooks
from tests.support.checkout import ROOT
from tests.support.node import clean_environment
from tests.support.processes import Process, free_port
from tests.support.waiting import async_wait_until

APP = ROOT / "examples/club/club.py"


class Club(Process):
    def __init__(self, folder, port, **addresses):
        self.port = port
        env = clean_environment(**SECRETS, **addresses, CLUB_PORT=port)
        super().__init__([sys.executable, APP], folder / "club.log", env=env, cwd=folder)

    def is_ready(self):
        return "Running on" in self.log

    def post_result(self, body, signer):
        now = datetime.now(UTC)
        headers = {"webhook-id": "msg_other", "webhook-timestamp": str(int(now.timestamp()))}
        headers["webhook-signature"] = Webhook(signer).sign("msg_other", now, body)
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}/results", body.encode(), headers)
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()


async def table(page):
    return [await row.get_by_role("cell").all_inner_texts() for row in await page.get_by_role("row").all()][
        1:
    ]


async def test_two_members_are_paired_play_and_are_counted_once(browse, start_site, stage, redis_server):
    port, api_port = free_port(), free_port()
    flags = "--title", "Tuesday Club", "--games", "sporefield", "--no-guests", "--api-port", api_port
    flags += "--sign-in-url", f"http://127.0.0.1:{port}"
    site = start_site(*flags, "--webhook", f"http://127.0.0.1:{port}/results", env=SECRETS)
    addresses = {"CLUB_SITE": address_of(site), "CLUB_API": f"http://127.0.0.1:{api_port}"}
    club = stage.enter_context(Club(stage.folder, port, **addresses))
    ada, grace = await browse(at=club), await browse(at=club, phone=True, dark=True)
    for page, name in (grace, "Grace <b>"), (ada, "Ada"):
        await page.goto("/")
        await page.get_by_label("Name").fill(name)
        await button(page, "Sign in").click()
        await expect(heading(page, f"Hello, {name}")).to_be_visible()

    await button(ada, "Challenge").click()
    await expect(ada).to_have_url(re.compile(r"/r/\w+$"))
    closed = ada.url
    assert Api(api_port)("DELETE", f"/v1/rooms/{closed.rpartition('/')[2]}").status == 204
    await ada.goto("/")
    await button(ada, "Join the match").click()
    await expect(ada).to_have_url(re.compile(r"/r/\w+$"))
    assert ada.url != closed
    await expect(ada.get_by_text("Grace <b>").first).to_be_visible()
    await grace.reload()
    await check_accessible(grace)
    await button(grace, "Join the match").click()
    await in_match(ada, grace)
    friend = await browse(at=club, outages=True)
    await friend.goto(ada.url)
    await friend.get_by_role("link", name="Sign in").click()
    await friend.get_by_label("Name").fill("Zoe")
    await button(friend, "Sign in").click()
    await expect(friend).to_have_url(ada.url)
    await button(grace, "Pass").click()
    await resign(grace)
    await expect(region(ada, "Result")).to_be_visible()

    async def delivered(times):
        await async_wait_until(
            lambda: site.metric("sporefield_webhook_attempts_total", outcome="delivered") == times
        )
        await ada.goto("/")
        return await table(ada)

    assert await delivered(1) == [["Ada", "1", "1"], ["Grace <b>", "1", "0"], ["Zoe", "0", "0"]]
    await expect(button(ada, "Challenge")).to_have_count(2)
    with redis_server.client() as redis:
        (key,) = redis.keys("*:match:*")
    await webhooks(redis_server, "resend", key.decode().rpartition(":")[2])
    with pytest.raises(urllib.error.HTTPError, match="401"):
        club.post_result("{}", b"not the club's secret")
    assert await delivered(2) == [["Ada", "1", "1"], ["Grace <b>", "1", "0"], ["Zoe", "0", "0"]]
    assert "Traceback" not in club.log


def test_it_has_under_150_lines():
    assert len(APP.read_text().splitlines()) < 150
