"""`/openapi.json` against the server that gives it."""

import json
import subprocess

import jsonschema
import pytest
import schemathesis

from tests.support.back_end import API_KEY, Receiver, sign_in, start_api_node
from tests.support.site import SHORT, enter, move_and_resign, replay_of
from tests.support.tools import tool

pytestmark = pytest.mark.slow

CONFIG = """
[generation]
database = "none"
[dictionaries]
games.values = ["sporefield", "slime"]
levels.values = ["easy", "classic"]
rooms.values = ["{room}"]
replays.values = ["{replay}"]
[parameters]
"body.game" = {{ dictionary = "games", probability = 0.9 }}
"body.seats[*].ai" = {{ dictionary = "levels", probability = 0.9 }}
"path.room" = {{ dictionary = "rooms", probability = 0.3 }}
"path.replay" = {{ dictionary = "replays", probability = 0.3 }}
# No schema can say which games, settings and levels a site has, or which keys have been used.
[checks.positive_data_acceptance]
expected-statuses = ["2xx", "400", "404", "422"]
"""


@pytest.fixture(scope="module")
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture(scope="module")
def node(module_stage, receiver):
    return start_api_node(module_stage, "--webhook", receiver.url)


async def finished_match(node):
    ada = await sign_in(node, "ada")
    room = node.api.open_room(
        {"game": "sporefield", "settings": SHORT, "seats": [{"user": "ada"}, {"ai": "easy"}]}
    )
    await move_and_resign(ada, await enter(room, ada))
    return room, await replay_of(ada, room)


async def test_schemathesis_finds_no_answer_that_the_description_does_not_allow(node, tmp_path):
    room, replay = await finished_match(node)
    (tmp_path / "schemathesis.toml").write_text(CONFIG.format(room=room, replay=replay))
    command = [tool("schemathesis"), "run", f"{node.api.url}/openapi.json", "--checks", "all", "--no-color"]
    command += ["--header", f"Authorization: Bearer {API_KEY}", "--seed", "1", "--max-examples", "25"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)  # noqa: ASYNC221

    assert run.returncode == 0, run.stdout + run.stderr
    answered = {
        status: node.metric("sporefield_api_requests_total", status=str(status))
        for status in (200, 201, 204, 400, 401, 404, 405)
    }
    assert min(answered.values()) > 1, (answered, run.stdout)


async def test_it_is_valid_openapi_and_names_every_field_of_a_result_and_a_room(node, receiver):
    description = node.api.ok("GET", "/openapi.json")
    schemathesis.openapi.from_dict(description).validate()
    room, replay = await finished_match(node)
    event = json.loads((await receiver.delivered(replay)).body)
    answers = {"MatchEnded": event, "Match": event["data"], "Room": node.api.ok("GET", f"/v1/rooms/{room}")}
    for name, answer in answers.items():
        schema = description["components"]["schemas"][name]
        jsonschema.validate(answer, schema | {"components": description["components"]})
        assert answer.keys() == schema["properties"].keys()
