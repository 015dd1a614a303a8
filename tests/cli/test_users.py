"""`sporefield players` and `sporefield bot` on a site whose users sign in."""

import asyncio
import subprocess

import pytest

from sporefield.client import Client
from sporefield.config import DAY
from sporefield.store import keys
from tests.cli.test_bot_command import SETTINGS, pass_a_turn
from tests.cli.test_operator import run
from tests.support.node import SPOREFIELD
from tests.support.processes import Process
from tests.support.signing import WITH_SECRET, sign_in, signed, turned_away
from tests.support.site import close_code
from tests.support.waiting import async_wait_until
from tests.support.wire import Wire

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(module_stage):
    return module_stage.start_node("--no-guests", env=WITH_SECRET)


@pytest.fixture
def players(site, module_redis):
    return lambda *words, **options: run("players", *words, "--redis", module_redis.url, **options)


async def test_a_user_is_found_by_sub_and_shown_as_text(site, players):
    ada = await sign_in(site, "Auth0|\x1b[2J42", name="Ada")
    assert (await players("find", "auth0|")).split()[4:] == [ada.player, "welcome", "Ada", r"Auth0|\x1b[2J42"]
    shown = await players("show", "Auth0|\x1b[2J42")
    assert shown == await players("show", ada.player)
    assert shown.splitlines()[2].split() == ["User", r"Auth0|\x1b[2J42"]
    assert "No player has" in await players("show", "auth0|\x1b[2J42", status=1)

    mimic = await sign_in(site, ada.player)
    assert (await players("show", ada.player)) == shown
    assert mimic.player in await players("show", "--user", ada.player)


async def test_a_ban_holds_for_every_later_token_until_it_is_lifted(site, players, module_redis):
    bo = await sign_in(site, "bo")
    assert "the user bo" in await players("ban", "bo")
    assert await close_code(bo) == 4003
    assert "banned" in await turned_away(site, jwt=signed("bo", name="Someone else"))
    assert "banned" in await turned_away(site, token=bo.token)
    await players("ban", bo.player)
    with module_redis.client() as client:
        assert client.ttl(keys.player(bo.player)) > 36_000 * DAY
        await players("unban", "bo")
        assert 364 * DAY < client.ttl(keys.player(bo.player)) <= 365 * DAY
    assert (await sign_in(site, "bo")).player == bo.player


async def test_a_user_can_be_banned_before_signing_in_or_after_deleting_their_player(site, players):
    await (await sign_in(site, "cy")).ok("delete_me")
    for user in ("cy", "stranger"):
        assert "ban --user SUB" in await players("ban", user, status=1)
        assert "Check the spelling" in await players("ban", "--user", user)
        assert "banned" in await turned_away(site, jwt=signed(user))
        assert user in await players("find", "--banned")


async def test_a_ban_outlasts_the_time_for_which_players_are_kept(module_stage, players, module_redis):
    node = module_stage.start_node("--keep-players-days", 2 / DAY, env=WITH_SECRET)
    di = await sign_in(node, "di")
    await players("ban", "di")
    eve = await sign_in(node, "eve")
    await eve.close()
    with module_redis.client() as client:
        await async_wait_until(lambda: not client.exists(keys.player(eve.player)))
    assert await close_code(di) == 4003
    assert "banned" in await turned_away(node, jwt=signed("di"))
    assert (await sign_in(node, "eve")).player == eve.player
    await turned_away(node, token=eve.token)
    assert "is a guest" in await players("sign-out", (await Wire.open(node)).player, status=1)


async def test_signing_a_user_out_ends_every_pass(site, players):
    devices = [await sign_in(site, "fay"), await sign_in(site, "fay")]
    await players("sign-out", "fay")
    for device in devices:
        assert await close_code(device) == 4002
        await turned_away(site, token=device.token)
    await sign_in(site, "fay")


async def test_the_operators_name_for_a_user_holds_until_their_account_gives_another(site, players):
    await sign_in(site, "gus", name="Rude")
    await players("rename", "gus", "Polite")
    assert (await sign_in(site, "gus", name="Rude")).name == "Polite"
    assert (await sign_in(site, "gus", name="Gus")).name == "Gus"


async def test_a_bot_signs_in_and_reads_its_file_again_when_signed_out(
    site, players, stage, write_bot, tmp_path
):
    words, file = [SPOREFIELD, "bot", write_bot("pass"), "--serve", site.url], tmp_path / "jwt"
    file.write_text("not a JWT")
    for options, cause in [
        (["--token-file", tmp_path / "token"], "needs you to sign in. Give the bot a JWT with --jwt-file."),
        (["--jwt-file", file], "must hold one JWT"),
    ]:
        ended = await asyncio.to_thread(subprocess.run, [*words, *options], capture_output=True, text=True)
        assert (ended.returncode, cause in ended.stderr) == (1, True), ended.stderr

    file.write_text(signed("robot", name="Seer") + "\r\n", encoding="utf-16")
    bot = stage.enter_context(Process([*words, "--jwt-file", file], tmp_path / "bot.log"))
    await async_wait_until(lambda: "Seer is online" in bot.log)
    async with Client(site.url, jwt=signed("hal")) as host:
        room = await host.create("sporefield", SETTINGS)
        await room.act({"type": "add_ai", "level": "Seer"})
        await room.act({"type": "start"})
        await pass_a_turn(room)
        file.write_text(signed("robot", name="Sage"))
        await players("sign-out", "robot")
        await room.wait_for(lambda room: room.view["seats"][1]["name"] == "Sage")
