import asyncio
import contextlib
import json
import re
import shutil
import tarfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from sporefield import client as python_client
from sporefield.cli import schema
from sporefield.engine import Event
from sporefield.protocol.requests import REQUESTS
from sporefield.room import fallback  # noqa: F401 - It defines an event.
from sporefield.room.actions import ROOM_ACTIONS
from tests.client_js.package import packed, project_with, run
from tests.client_js.storm import assert_nothing_lost_or_doubled, kill_in_mid_answer
from tests.support.checkout import ROOT
from tests.support.signing import WITH_SECRET, signed

HERE = Path(__file__).parent
REFERENCE = "docs/reference/js-client.md"
STORM = """
import { once } from "node:events";
import { connect } from "sporefield-client";
import { storm } from "./storm.js";

const { code, stop } = await storm(connect, process.argv[1]);
console.log(code);
await once(process.stdin.resume(), "end");
console.log(JSON.stringify(await stop()));
"""
OUTLASTS_ITS_JWT = """
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "sporefield-client";

const [url, jwt] = process.argv.slice(1);
const client = await connect(url, { jwt });
const room = await client.create("slime");
await room.act({ type: "start" });

let refusal;
while (!refusal) {
  await sleep(500);
  refusal = await connect(url, { jwt }).then((twin) => twin.close(), (error) => error);
}
assert.deepEqual([refusal.code, /expired/.test(refusal.message)], ["forbidden", true]);
console.log("expired");

while (client.connections < 2) await sleep(20);
await room.act({ type: "steer", dx: 1, dy: 0 });
assert.deepEqual([client.user, client.name, room.seat, room.phase[0]], ["ada", "Ada", 0, "match"]);
await client.close();
"""
MEMBERS = """
import * as exported from "sporefield-client";

const client = new exported.Client("localhost");
const room = new exported.Room(client, null, { moments: { subscribe() {} }, ending: { subscribe() {} } });
const names = (object) => [object, Object.getPrototypeOf(object)].flatMap(Object.getOwnPropertyNames);
console.log(JSON.stringify([Object.keys(exported), names(client), names(room)]));
"""


def example_in(page, language):
    return re.search(f"(?s)```{language}\n(.*?)```", (ROOT / page).read_text())[1]


def tools_in(folder):
    return json.loads((ROOT / folder / "package.json").read_text())["devDependencies"]


@contextlib.asynccontextmanager
async def running(script, *arguments, cwd):
    """The script must end well, and by itself: a closed client leaves no timer or socket behind."""
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    command = ["node", "--input-type=module", "--eval", script, *arguments]
    process = await asyncio.create_subprocess_exec(*command, cwd=cwd, **pipes)
    try:
        yield process
        assert await process.wait() == 0
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return packed(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def alone(archive, tmp_path_factory):
    return project_with(tmp_path_factory.mktemp("alone"), archive)


@pytest.fixture(scope="module")
def with_tools(archive, tmp_path_factory):
    msgpack = f"@msgpack/msgpack@{tools_in('client_js')['@msgpack/msgpack']}"
    return project_with(
        tmp_path_factory.mktemp("tools"), archive, msgpack, "json-schema-to-typescript@15.0.4"
    )


@pytest.mark.slow
def test_the_package_is_one_module_with_its_types_and_licences(archive):
    with tarfile.open(archive) as contents:
        names = {name.removeprefix("package/") for name in contents.getnames()}
        module = contents.extractfile("package/dist/client.js").read().decode()
    others = {name for name in names if not name.endswith(".d.ts")}
    assert others == {"package.json", "README.md", "dist/LICENSE", "dist/client.js"}
    assert "dist/index.d.ts" in names
    assert "The MessagePack Community" in module


@pytest.mark.slow
async def test_in_node_a_killed_server_loses_and_doubles_nothing(alone, node, start_link):
    link = start_link(node)
    shutil.copy(HERE / "storm.js", alone)
    async with running(STORM, link.url, cwd=alone) as player:
        await kill_in_mid_answer(node, link, (await player.stdout.readline()).decode().strip())
        player.stdin.close()
        report = await player.stdout.read()
    assert_nothing_lost_or_doubled(json.loads(report))


@pytest.mark.slow
async def test_a_match_outlasts_the_jwt_across_a_reconnect(alone, start_node, start_link):
    link = start_link(start_node(env=WITH_SECRET))
    token = signed("ada", name="Ada", lasts=5)
    async with running(OUTLASTS_ITS_JWT, link.url, token, cwd=alone) as player:
        assert await player.stdout.readline() == b"expired\n"
        link.drop_connections()


@pytest.mark.slow
def test_the_first_example_plays_a_turn(alone, node):
    example = example_in(REFERENCE, "js")
    assert example == example_in("client_js/README.md", "js")
    script = example.replace("http://localhost:8765", node.url)
    assert "turn_end" in run("node", "--input-type=module", "--eval", script, cwd=alone)


@pytest.mark.slow
@pytest.mark.parametrize("socket", ["--no-experimental-websocket", "--experimental-websocket"])
def test_it_copes_with_a_scripted_server_through_ws_and_nodes_own_socket(with_tools, socket):
    shutil.copy(HERE / "scripted.test.js", with_tools)
    report = run("node", socket, "--test-reporter=tap", "scripted.test.js", cwd=with_tools)
    assert re.search(r"# pass [1-9]\d*\n# fail 0\n# cancelled 0\n# skipped 0", report), report


@pytest.mark.slow
@pytest.mark.parametrize("modules", ["nodenext", "preserve"])
def test_a_typescript_program_checks_against_the_types_and_a_games_schema(archive, with_tools, modules):
    (with_tools / "spore.json").write_text(CliRunner().invoke(schema.command, ["sporefield"]).stdout)
    run("npx", "json2ts", "--no-additionalProperties", "-i", "spore.json", "-o", "spore.d.ts", cwd=with_tools)
    shutil.copy(HERE / "consumer.ts", with_tools)
    (with_tools / "example.ts").write_text(example_in(REFERENCE, "ts"))
    tsc = archive.parent / "client_js/node_modules/.bin/tsc"
    run(
        tsc,
        "--noEmit",
        "--strict",
        "--target",
        "es2022",
        "--module",
        modules,
        "consumer.ts",
        "example.ts",
        cwd=with_tools,
    )


@pytest.mark.slow
def test_it_has_every_name_of_the_python_client(alone):
    def in_camel_case(names):
        return {re.sub("_(.)", lambda found: found[1].upper(), name) for name in names if name[0] != "_"}

    exported, client, room = json.loads(run("node", "--input-type=module", "--eval", MEMBERS, cwd=alone))
    python = python_client.Client("localhost")
    assert in_camel_case(python_client.__all__) - set(exported) == {"Message"}, "which is only a type"
    assert in_camel_case(dir(python)) - set(client) == set()
    assert in_camel_case(dir(python_client.Room(python, "ACDEF"))) - set(room) == set()


def test_the_types_name_every_request_room_action_and_room_event():
    game = (ROOT / "client_js/src/game.ts").read_text()
    requests = (ROOT / "client_js/src/protocol.ts").read_text().partition("interface Requests")[2]
    events = [kind for kind in Event.__subclasses__() if kind.__module__.startswith("sporefield.room.")]
    assert set(re.findall(r"(?m)^  (\w+): \[", requests)) == set(REQUESTS)
    assert set(re.findall(r'type: "(.+?)"', game)) == set(ROOM_ACTIONS)
    assert set(re.findall(r'kind: "(.+?)"', game)) == {kind.__struct_config__.tag for kind in events}


def test_the_package_and_the_page_are_built_with_the_same_versions():
    page = json.loads((ROOT / "client_web/package.json").read_text())
    assert tools_in("client_js").items() <= (page["dependencies"] | page["devDependencies"]).items()
