"""Signing in with a JWT, and what it means to be a user."""

import asyncio
import time

import jwt
import msgpack
import pytest

from sporefield.protocol.messages import NO_GUESTS
from sporefield.protocol.requests import REQUESTS
from sporefield.site.players.accounts import MAX_USER, Accounts
from sporefield.site.players.jwts import MAX_JWT, fit_name
from sporefield.store import keys
from sporefield.store.errors import StoreError
from sporefield.store.site import player_changes
from sporefield.store.site.accounts import MAX_PASSES
from tests.faults.topologies import Cluster, Security
from tests.support.signing import SECRET, WITH_SECRET, SigningKey, sign_in, signed, turned_away
from tests.support.site import close_code, everything_in, rated_match
from tests.support.wire import Wire

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def nodes(module_stage):
    return [module_stage.start_node("--log-level", "debug", env=WITH_SECRET) for _ in range(2)]


@pytest.fixture(scope="module")
def club(module_stage):
    flags = "--no-guests", "--title", "Club", "--jwt-issuer", "https://id.test", "--jwt-audience", "club"
    return module_stage.start_node(*flags, env=WITH_SECRET)


async def test_a_user_is_one_player_on_every_device_and_no_rival_learns_their_sub(nodes):
    ada, ben = await sign_in(nodes[0], "ada@id.test", name="Ada"), await Wire.open(nodes[1])
    assert (ada.name, ada.hello["user"]) == ("Ada", "ada@id.test")
    assert ada.hello["site"] == {"title": None, "guests": True, "accounts": True}
    assert "user" not in ben.hello
    replay = await rated_match(ada, ben)

    phone = await sign_in(nodes[1], "ada@id.test", name="Ada")
    assert phone.player == ada.player
    assert [match["replay"] for match in (await phone.ok("history"))["matches"]] == [replay]
    assert (await phone.ok("profile"))["ratings"]["sporefield"]["matches"] == 1

    assert ada.player in [
        row["player"] for row in (await ben.ok("leaderboard", game="sporefield"))["players"]
    ]
    await ben.ok("replay_file", replay=replay)
    assert b"id.test" not in msgpack.packb(ben.messages)


async def test_devices_that_first_sign_in_together_are_one_player_with_one_name(start_node):
    fresh = [start_node(env=WITH_SECRET) for _ in range(2)]
    devices = await asyncio.gather(*(sign_in(node, "twin") for node in fresh * 6))
    assert len({(device.player, device.name) for device in devices}) == 1
    for device in devices:
        assert (await Wire.open(fresh[0], token=device.token)).hello["user"] == "twin"


async def test_a_sub_is_any_text_compared_exactly(nodes):
    subs = ["bo", "Bo", "bo ", "bö", "bo\u0308", "{A}:*\n", "auth0|7", "🍄", "0", "x" * MAX_USER]
    users = [await sign_in(nodes[0], sub) for sub in subs]
    assert [user.hello["user"] for user in users] == subs
    assert len({user.player for user in users}) == len(subs)


async def test_an_id_cannot_be_worked_out_from_a_sub_and_survives_the_loss_of_its_salt(store, stored):
    accounts = Accounts(store)
    player = await accounts.player_of("cy")
    store.lost[keys.LADDER_SHARD] = StoreError("lost")
    assert await accounts.player_of("cy") == player
    store.lost.clear()

    stored.delete(keys.salt())
    assert await Accounts(store).player_of("cy") != player
    stored.delete(keys.salt())
    assert await accounts.player_of("cy") == player == await Accounts(store).player_of("cy")


async def test_a_player_made_before_the_first_sign_in_is_the_one_who_signs_in(nodes, store):
    accounts, guest = Accounts(store), await Wire.open(nodes[0])
    made = await accounts.ensure("di", "Di", 60)
    assert (await accounts.ensure("di", "Other", 60)).name == "Di"
    di = await sign_in(nodes[0], "di")
    assert (di.player, di.name) == (made.player, "Di")
    assert await accounts.users_of([guest.player, di.player, "", None]) == [None, "di", None, None]


async def test_each_kind_of_bad_token_is_told_its_cause_and_none_is_logged_or_stored(nodes, stored):
    now, good = int(time.time()), signed("eve")
    head, _, signature = good.split(".")
    causes = {
        "": "malformed",
        "a.b.c": "malformed",
        "é" * 50: "malformed",
        good + "y" * MAX_JWT: "longer than",
        f"{head}.{signed('mallory').split('.')[1]}.{signature}": "wrong signature",
        signed("eve", SECRET[::-1]): "wrong signature",
        signed("eve", None, "none"): "wrong algorithm: this site takes HS256",
        signed("eve", SECRET * 2, "HS512"): "wrong algorithm",
        SigningKey("k").sign("eve"): "wrong algorithm",
        jwt.api_jws.encode(b"[]", SECRET): "malformed",
        jwt.api_jws.encode(b"[" * 9000, SECRET): "malformed",
        signed("eve", lasts=-1): "expired",
        signed("eve", lasts=-3600): "expired",
        signed("eve", exp=None): "no expiry",
        signed("eve", exp="soon"): "as numbers",
        signed("eve", exp=[]): "as numbers",
        signed("eve", exp=float("inf")): "as numbers",
        signed("eve", exp=now * 1000): "not in seconds",
        signed("eve", nbf=now + 300): "not valid yet",
        signed("eve", aud="elsewhere"): "no --jwt-audience",
        signed(None): "no subject",
        signed(7): "not text",
        signed(""): "from 1 to",
        signed("x" * (MAX_USER + 1)): "from 1 to",
        signed("\ud800"): "valid Unicode",
    }
    for token, cause in causes.items():
        assert cause in await turned_away(nodes[0], jwt=token)
    eve = await Wire.open(nodes[0], jwt=good)
    kept = nodes[0].log + b"".join(everything_in(stored).values()).decode(errors="replace")
    assert [token for token in (*causes, good, eve.token, SECRET) if token[20:] and token[-20:] in kept] == []


async def test_a_token_works_as_it_is_pasted_and_from_an_issuer_whose_clock_is_ahead(nodes):
    ahead = int(time.time()) + 3
    token = signed("fay", headers={"kid": "any"}, nbf=ahead, iat=ahead + 60, jti=5)
    assert (await Wire.open(nodes[0], jwt=f" Bearer {token}\n")).hello["user"] == "fay"


async def test_issuer_and_audience_must_be_the_sites(club):
    right = {"iss": "https://id.test", "aud": ["other", "club"]}
    gus = await sign_in(club, "gus", **right)
    assert gus.hello["site"] == {"title": "Club", "guests": False, "accounts": True}
    for wrong, cause in [
        ({"iss": "https://id"}, "another issuer"),
        ({"iss": None}, "no issuer"),
        ({"aud": "clubs"}, "another audience"),
        ({"aud": None}, "no audience"),
    ]:
        assert cause in await turned_away(club, jwt=signed("gus", **right | wrong))


async def test_without_guests_no_route_lets_a_stranger_in(nodes, club):
    guest, user = await Wire.open(nodes[0]), await sign_in(nodes[0], "hal")
    code = (await guest.ok("transfer"))["code"]
    for hello in (
        {},
        {"name": "Hal", "bot": True},
        {"token": guest.token},
        {"transfer": code},
        {"transfer": code, "token": user.token},
    ):
        assert await turned_away(club, **hello) == NO_GUESTS
    assert "malformed" in await turned_away(club, jwt="", token=guest.token)
    for player in (guest.player, user.player):
        assert "Sign in again" in await turned_away(club, token=f"{player}.user.{guest.token[15:]}")

    room, stranger = await guest.create(), await Wire.connect(club)
    await stranger.error("hello", version=1)
    fields = {"room": room, "replay": room, "game": "sporefield", "name": "x", "action": {}, "rooms": 1}
    for kind in REQUESTS.keys() - {"hello"}:
        assert (await stranger.error(kind, part=b"", **fields))["message"] == "Send “hello” first."
    assert (await Wire.open(nodes[0], transfer=code)).player == guest.player


async def test_a_site_without_accounts_takes_no_jwt_and_no_pass(nodes, module_node):
    assert (await Wire.open(module_node)).hello["site"]["accounts"] is False
    assert "no accounts" in await turned_away(module_node, jwt=signed("ivy"))
    assert "not known" in await turned_away(module_node, token=(await sign_in(nodes[0], "ivy")).token)


@pytest.mark.parametrize(
    ("claim", "name"),
    [
        ("  Zoe\u0308\n\u202e<b> ", "Zoë <b>"),
        ("e\u0308" * 40, "ë" * 40),
        ("Long " * 2000, "Long " * 7 + "Long…"),
        ("🍄" * 41, "🍄" * 39),
        ("Half \ud83c", "Half"),
        (47, "47"),
        *((nothing, None) for nothing in (None, "", " ", "\u200b" * 99, True, ["Ada"], {"first": "Ada"})),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_any_name_claim_is_made_to_fit(claim, name):
    assert fit_name(claim) == name


async def test_the_account_names_the_player_in_every_tab_and_nothing_else_does(nodes):
    tab = await sign_in(nodes[0], "jo", name="Jo")
    assert tab.hello["fixed_name"] is True
    assert "comes from your account" in (await tab.error("rename", name="Mine"))["message"]
    assert (await Wire.open(nodes[0], token=tab.token, name="Mine")).name == "Jo"
    assert (await Wire.open(nodes[0], jwt=signed("jo"), name="Mine")).name == "Jo"

    assert (await sign_in(nodes[1], "jo", name="Joanna")).name == "Joanna"
    await tab.message(lambda message: message == {"type": "renamed", "name": "Joanna"})


async def test_a_user_whose_account_gives_no_name_chooses_one_until_it_does(nodes):
    kim = await sign_in(nodes[0], "kim@id.test", email="kim@id.test", preferred_username="kim@id.test")
    assert kim.hello["fixed_name"] is False
    assert "kim" not in kim.name.lower()
    await kim.ok("rename", name="Kim")
    assert (await sign_in(nodes[0], "kim@id.test")).name == "Kim"
    await sign_in(nodes[0], "kim@id.test", name="Kim")
    assert (await kim.error("rename", name="Mine"))["code"] == "forbidden"


async def test_a_user_can_make_no_transfer_code_and_a_jwt_beats_a_guests_token(nodes):
    guest = await Wire.open(nodes[0], name="Guest")
    lee = await Wire.open(nodes[0], jwt=signed("lee", name="Lee"), token=guest.token)
    assert lee.player != guest.player
    assert "Sign in on the other device" in (await lee.error("transfer"))["message"]
    assert (await Wire.open(nodes[0], token=guest.token)).name == "Guest"
    assert (await guest.error("sign_out"))["code"] == "forbidden"


async def test_signing_out_ends_that_devices_pass_alone(nodes):
    laptop, phone = await sign_in(nodes[0], "max"), await sign_in(nodes[0], "max")
    tab = await Wire.open(nodes[1], token=laptop.token)
    await laptop.ok("sign_out")
    assert [await close_code(laptop), await close_code(tab)] == [4002, 4002]
    assert "Sign in again" in await turned_away(nodes[0], token=laptop.token)
    await phone.ok("ping")
    await Wire.open(nodes[1], token=phone.token)


async def test_passes_do_not_pile_up(nodes, stored):
    tokens = []
    for _ in range(MAX_PASSES + 3):
        ned = await sign_in(nodes[0], "ned")
        tokens.append(ned.token)
        await ned.close()
    assert sum(field.startswith(b"pass:") for field in stored.hkeys(keys.player(ned.player))) == MAX_PASSES
    await turned_away(nodes[0], token=tokens[0])
    await Wire.open(nodes[0], token=tokens[-1])


async def test_a_deleted_user_leaves_no_sub_and_comes_back_with_nothing(nodes, stored):
    oz, rival = await sign_in(nodes[0], "oz@id.test", name="Oz"), await Wire.open(nodes[0])
    await rated_match(oz, rival)
    await oz.ok("delete_me")
    assert b"oz@id.test" not in b"".join(everything_in(stored).values())

    again = await sign_in(nodes[1], "oz@id.test", name="Oz")
    assert again.player == oz.player
    assert ((await again.ok("history"))["matches"], (await again.ok("profile"))["ratings"]) == ([], {})
    await turned_away(nodes[0], token=oz.token)


async def test_a_sign_in_waits_for_a_deletion_that_is_under_way(nodes, stored):
    pia = await sign_in(nodes[0], "pia")
    stored.delete(keys.player(pia.player))
    stored.hset(keys.player(pia.player), mapping={"version": 1, "deleted": 1, "revision": 1})
    assert "being deleted" in await turned_away(nodes[0], "unavailable", jwt=signed("pia"))


async def test_a_deletion_that_races_a_ban_does_not_lift_it(nodes, store):
    quin = await sign_in(nodes[0], "quin")
    await player_changes.change(store, quin.player, "ban")
    assert not await player_changes.change(store, quin.player, "delete")
    assert "banned" in await turned_away(nodes[0], jwt=signed("quin"))


async def test_users_of_every_shard_sign_in_on_a_cluster_with_workers_and_limits(stage):
    cluster = Cluster(stage, Security())
    node = stage.start_node("--workers", 2, redis=cluster.url, env=WITH_SECRET, rate_limits=True)
    for number in range(40):
        first, second = await asyncio.gather(sign_in(node, str(number)), sign_in(node, str(number)))
        assert first.player == second.player == (await Wire.open(node, token=first.token)).player
