"""Users, their passes and their bans, as they were first stored."""

from tests.formats import dump
from tests.support.signing import WITH_SECRET, sign_in, signed, turned_away
from tests.support.wire import Wire

FOLDER = dump.sample("accounts")
FACTS = dump.read_facts(FOLDER)


async def test_a_user_is_still_the_same_player_and_a_ban_still_holds(stage):
    with stage.redis.client() as client:
        dump.load(client, FOLDER)
    node = stage.start_node(*dump.FOR_EVER, env=WITH_SECRET)
    ada = await sign_in(node, "ada 🍄")
    assert (ada.player, ada.name, ada.hello["fixed_name"]) == (FACTS["player"], "Ada", True)
    assert [match["replay"] for match in (await ada.ok("history"))["matches"]] == [FACTS["replay"]]
    assert (await Wire.open(node, token=FACTS["pass"])).hello["user"] == "ada 🍄"
    assert "banned" in await turned_away(node, jwt=signed("cy"))
