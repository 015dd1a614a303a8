import asyncio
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

HERE = Path(__file__).parent
STORM = """
import { once } from "node:events";
import { connect } from "sporefield-client";
import { storm } from "./storm.js";

const { code, stop } = await storm(connect, process.argv[1]);
console.log(code);
await once(process.stdin.resume(), "end");
console.log(JSON.stringify(await stop()));
"""
MEMBERS = """
import * as exported from "sporefield-client";

const client = new exported.Client("localhost");
const room = new exported.Room(client, null, { moments: { subscribe() {} }, ending: { subscribe() {} } });
const names = (object) => [object, Object.getPrototypeOf(object)].flatMap(Object.getOwnPropertyNames);
console.log(JSON.stringify([Object.keys(exported), names(client), names(room)]));
"""


def tools_in(folder):
    return json.loads((ROOT / folder / "package.json").read_text())["devDependencies"]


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
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    command = ["node", "--input-type=module", "--eval", STORM, link.url]
    player = await asyncio.create_subprocess_exec(*command, cwd=alone, **pipes)
    try:
        await kill_in_mid_answer(node, link, (await player.stdout.readline()).decode().strip())
        player.stdin.close()
        # It ends by itself, so `close` has left no timer or socket behind.
        report, _ = await player.communicate()
    finally:
        if player.returncode is None:
            player.kill()
            await player.wait()
    assert player.returncode == 0
    assert_nothing_lost_or_doubled(json.loads(report))


@pytest.mark.slow
def test_it_copes_with_a_scripted_server(with_tools):
    shutil.copy(HERE / "scripted.test.js", with_tools)
    report = run("node", "--test-reporter=tap", "scripted.test.js", cwd=with_tools)
    assert re.search(r"# pass [1-9]\d*\n# fail 0\n# cancelled 0\n# skipped 0", report), report


@pytest.mark.slow
@pytest.mark.parametrize("modules", ["nodenext", "preserve"])
def test_a_typescript_program_checks_against_the_types_and_a_games_schema(archive, with_tools, modules):
    (with_tools / "spore.json").write_text(CliRunner().invoke(schema.command, ["sporefield"]).stdout)
    run("npx", "json2ts", "--no-additionalProperties", "-i", "spore.json", "-o", "spore.d.ts", cwd=with_tools)
    shutil.copy(HERE / "consumer.ts", with_tools)
    tsc = archive.parent / "client_js/node_modules/.bin/tsc"
    run(tsc, "--noEmit", "--strict", "--target", "es2022", "--module", modules, "consumer.ts", cwd=with_tools)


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
