"""The salt, a user with a pass and a rating, and a user who was banned before ever signing in."""

import asyncio
import subprocess

from tests.formats import dump
from tests.support import site
from tests.support.signing import WITH_SECRET, sign_in


async def write(stage, folder, program):
    node = stage.start_node(*dump.FOR_EVER, env=WITH_SECRET, program=program)
    ada, ben = await sign_in(node, "ada 🍄", name="Ada"), await sign_in(node, "ben")
    replay = await site.rated_match(ada, ben)
    ban = [program, "players", "ban", "--user", "cy", "--redis", stage.redis.url]
    await asyncio.to_thread(subprocess.run, ban, check=True)
    with stage.redis.client() as client:
        node.kill()
        dump.save(client, folder)
    return {"player": ada.player, "pass": ada.token, "replay": replay}
