"""How long a sign-in lasts: past its JWT and to the end of a match, but not for ever."""

import asyncio
import time

import pytest

from sporefield.client import Client, ClientError
from sporefield.config import Config
from sporefield.engine import Refused
from sporefield.site.players import passes
from sporefield.store import keys
from sporefield.store.site.accounts import pass_field
from tests.support.signing import WITH_SECRET, sign_in, signed, turned_away
from tests.support.site import SHORT, close_code, enter, play_turn
from tests.support.waiting import async_wait_until
from tests.support.wire import Wire, start_match

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def brief(module_stage):
    return module_stage.start_node("--no-guests", "--sign-in-seconds", "1", env=WITH_SECRET)


@pytest.fixture(scope="module")
def lasting(module_stage):
    return module_stage.start_node("--no-guests", env=WITH_SECRET)


def set_lapse(stored, wire, milliseconds):
    stored.hset(keys.player(wire.player), pass_field(wire.token), milliseconds)


async def test_a_match_goes_on_after_its_jwts_have_run_out_and_its_node_is_replaced(start_node):
    first = start_node("--no-guests", env=WITH_SECRET)
    expiry = int(time.time()) + 3
    token = signed("ada", exp=expiry)
    async with Client(first.url, jwt=token) as ada:
        room = await ada.create("sporefield", SHORT)
        await room.act({"type": "add_ai", "level": "easy"})
        await room.act({"type": "start"})
        await async_wait_until(lambda: time.time() > expiry)
        first.kill()
        second = await asyncio.to_thread(start_node, "--no-guests", env=WITH_SECRET, port=first.port)

        assert "expired" in await turned_away(second, jwt=token)
        await room.act({"type": "move", "place": 0, "sacrifice": []})
        assert (ada.user, ada.connections, room.phase[0]) == ("ada", 2, "match")


async def test_a_pass_lapses_after_a_day(lasting, stored):
    bo = await sign_in(lasting, "bo", lasts=10**7)
    lapses = int(stored.hget(keys.player(bo.player), pass_field(bo.token)))
    assert round((lapses - bo.hello["now"]) / 3_600_000) == 24
    assert (await Wire.open(lasting, token=bo.token)).token == bo.token
    assert int(stored.hget(keys.player(bo.player), pass_field(bo.token))) == lapses


async def test_a_lapse_waits_for_the_players_of_a_match_and_for_nobody_else(brief, lasting):
    cy, di = await sign_in(lasting, "cy"), await sign_in(lasting, "di")
    room = await start_match(cy, di, **SHORT)
    cy = await sign_in(brief, "cy")
    await enter(room, cy)
    watcher = await sign_in(brief, "eve")
    await watcher.send("join", room=room, watch=True)

    assert await close_code(watcher) == 4002
    assert "Sign in again" in await turned_away(brief, token=watcher.token)
    await play_turn(room, cy, di)
    await Wire.open(lasting, token=cy.token)

    await di.act(room, "resign")
    assert await close_code(cy) == 4002
    await turned_away(brief, token=cy.token)


async def test_a_later_match_does_not_revive_a_pass_and_no_match_keeps_one_for_ever(
    lasting, stored, store, monkeypatch
):
    fay, gus = await sign_in(lasting, "fay"), await sign_in(lasting, "gus")
    await start_match(fay, gus, **SHORT)
    now = (await fay.ok("ping"))["now"]
    set_lapse(stored, fay, now)
    await Wire.open(lasting, token=fay.token)
    set_lapse(stored, fay, now - 600_000)
    await turned_away(lasting, token=fay.token)

    set_lapse(stored, fay, now)
    monkeypatch.setattr(passes, "now_ms", lambda: now + passes.LONGEST_MATCH_MS - 1)
    await passes.Passes(store, Config(redis="")).resume(fay.token)
    monkeypatch.setattr(passes, "now_ms", lambda: now + passes.LONGEST_MATCH_MS)
    with pytest.raises(Refused, match="Sign in again"):
        await passes.Passes(store, Config(redis="")).resume(fay.token)


async def test_the_client_signs_in_again_if_it_can_get_a_fresh_jwt_and_else_says_why_not(brief):
    async def fresh():
        return signed("hal")

    async with Client(brief.url, jwt=fresh) as hal, Client(brief.url, jwt=signed("ivy", lasts=3)) as ivy:
        player, token, room = hal.player, hal.token, await ivy.create("sporefield")
        with pytest.raises(ClientError, match=r"expired.*forbidden"):
            await room.wait_for(lambda room: False)
        await async_wait_until(lambda: hal.token != token)
        assert (await hal.request("profile"))["player"] == player


async def test_a_client_that_signs_out_stays_out(lasting):
    async with Client(lasting.url, jwt=signed("jo")) as jo:
        room = await jo.create("sporefield")
        await jo.request("sign_out")
        with pytest.raises(ClientError, match="Sign in again"):
            await room.wait_for(lambda room: False)
