"""The webhook's backlog and the API's keys, as they were first stored."""

from tests.formats import dump
from tests.support.back_end import Receiver, sign_in, start_api_node
from tests.support.site import enter, replay_of

FOLDER = dump.sample("back_end")
FACTS = dump.read_facts(FOLDER)


async def test_waiting_results_are_delivered_and_a_key_still_gives_its_room(stage):
    with stage.redis.client() as client:
        dump.load(client, FOLDER)
    receiver = stage.enter_context(Receiver())
    node = start_api_node(stage, *dump.FOR_EVER, "--webhook", receiver.url)
    assert (await receiver.delivered(FACTS["failed"])).body.decode() == FACTS["body"]
    assert (await receiver.delivered(FACTS["unsent"])).data["seats"][0]["user"] == "ada"
    assert node.api.open_room(FACTS["order"], Idempotency_Key=FACTS["key"]) == FACTS["running"]

    ada = await sign_in(node, "ada")
    await ada.act(await enter(FACTS["running"], ada), "resign")
    assert (await receiver.delivered(await replay_of(ada, FACTS["running"]))).data["winners"] == [1]
