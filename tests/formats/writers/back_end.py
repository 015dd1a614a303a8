"""A site with a back end: a room made under a key, a watched match, and results that are not delivered."""

from sporefield.store import keys
from tests.formats import dump
from tests.support.back_end import Receiver, sign_in, start_api_node
from tests.support.site import SHORT, enter, replay_of
from tests.support.waiting import async_wait_until

ORDER = {"game": "sporefield", "settings": SHORT, "seats": [{"user": "ada", "name": "Ada"}, {"ai": "easy"}]}


async def write(stage, folder, program):
    receiver = stage.enter_context(Receiver(lambda handler: 500))
    node = start_api_node(stage, *dump.FOR_EVER, "--webhook", receiver.url, program=program)
    ada = await sign_in(node, "ada")
    failed, unsent, running = [
        await enter(node.api.open_room(ORDER, Idempotency_Key=key), ada) for key in "abc"
    ]
    with stage.redis.client() as client:
        await ada.act(failed, "resign")
        replay = await replay_of(ada, failed)
        await async_wait_until(lambda: client.hget(keys.delivery(replay), "failure"))
        await ada.act(unsent, "resign")
        node.kill()
        assert client.hexists(keys.delivery(await replay_of(ada, unsent)), "record"), (
            "It was too quick. Try again."
        )
        dump.save(client, folder)
    facts = {"order": ORDER, "key": "c", "running": running, "unsent": await replay_of(ada, unsent)}
    return facts | {"failed": replay, "body": receiver.posts[0].body.decode()}
