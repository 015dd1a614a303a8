"""`sporefield dev` as the real site, across the author's saves."""

import subprocess
from contextlib import asynccontextmanager

import psutil
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from sporefield.client import Client, ClientError
from tests.support.dev import SPOREFIELD, TALLY, Dev, write_files
from tests.support.processes import is_running
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow


def add(number):
    return {"type": "add", "number": number}


@asynccontextmanager
async def match(dev, *numbers):
    async with Client(dev.url, name="Ada") as ada, Client(dev.url, name="Ben") as ben:
        rooms = [await ada.create("tally")]
        rooms.append(await ben.join(rooms[0].code))
        await rooms[1].act({"type": "ready"})
        await rooms[0].act({"type": "start"})
        for turn, number in enumerate(numbers):
            await rooms[turn % 2].act(add(number))
        yield rooms


async def shows(room, **fields):
    await room.wait_for(lambda room: fields.items() <= (room.view["match"] or {}).items())


async def test_each_kind_of_file_reloads_and_the_match_keeps_its_state(dev):
    async with match(dev, 3) as (ada, ben):
        assert [game["game"] for game in (await ada.client.request("games"))["games"]] == ["tally"]
        (dev.cwd / "test_tally.py").write_text("")
        # An edit of the same length, which stale bytecode would hide.
        await dev.save("helper.py", ("* 1", "* 2"))
        await ben.act(add(5))
        await shows(ada, total=13)

        await dev.save("label.txt", ("first", "second"))
        await shows(ada, total=13, label="second")

        await dev.save("page/index.js", ("first", "second"))
        assert "// second" in dev.get("/games/tally/index.js")[1]
        assert dev.log.count("Reloaded") == 3
        assert "replayed" not in dev.log


async def test_a_state_that_no_longer_fits_is_replayed_as_far_as_the_tape_goes(dev):
    async with match(dev, 3, 4, 40, 5) as (ada, ben):
        grown = ("total: int", "total: int\n    a: int"), ("goal, 0)", "goal, 10, 0)")
        said = await dev.save("tally.py", *grown)
        assert "missing required field `a`" in said
        assert "It kept every step." in said
        await shows(ben, total=62)

        # A mistake in the code costs no step.
        said = await dev.save("tally.py", ("a: int", "b: int"), ("helper.worth", "helper.wrth"))
        assert "waits as it is" in said
        assert "AttributeError" in said
        await ada.wait_for(lambda room: room.view["halted"])

        said = await dev.save("tally.py", ("helper.wrth", "helper.worth"), ("> 50", "> 30"))
        assert "It kept 2 of its 4 steps, because the next one is refused now: Not that." in said
        await shows(ada, total=17)
        assert not ada.view["halted"]

        for room in (ada, ben, ada):
            await room.act(add(30))
        replay = await ada.client.request("replay", replay=ada.view["outcome"]["replay"])
        assert replay["frames"]

        await ada.act({"type": "rematch"})
        await ben.act({"type": "rematch"})
        assert "cannot keep its match" in await dev.save("tally.py", ("ge=2, le=3)] = 2", "ge=3, le=3)] = 3"))
        await ben.wait_for(lambda room: room.phase == ["lobby"] and len(room.view["seats"]) == 3)


async def test_a_save_that_does_not_load_leaves_the_last_good_one_serving(dev):
    async with match(dev) as rooms:
        former = "def worth"
        faults = {
            "def (": "SyntaxError",
            "import no_such_thing": "No module named 'no_such_thing'",
            "raise SystemExit(chr(0xDC80))": "SystemExit: \\udc80",
            "import os; os._exit(4)": "Exit status 4",
            "while True: pass": 'helper.py", line 1',
        }
        for turn, (line, cause) in enumerate(faults.items()):
            said = await dev.save("helper.py", (former, f"{line}\ndef worth"), until="last good save")
            assert cause in said
            former = f"{line}\ndef worth"
            await rooms[turn % 2].act(add(1))
        await dev.save("helper.py", (former, "def worth"), ("* 1", "* 10"))
        await rooms[1].act(add(1))
        await shows(rooms[0], total=15)


async def test_rules_that_never_return_or_end_the_process_do_not_end_the_server(dev):
    async with match(dev, 1) as (ada, ben):
        await dev.save("helper.py", ("return", "while True: pass\n    return"))
        with pytest.raises(ClientError):
            await ben.act(add(1))
        assert "while True: pass" in await dev.prints("Overrun")

        once = "if not os.path.exists('died'): os.mkdir('died'); os._exit(5)"
        await dev.save("helper.py", ("while True: pass", f"import os\n    {once}"))
        await ben.wait_for(lambda room: not room.view["halted"])
        await ben.act(add(2))
        assert "The server's process ended\nExit status 5" in dev.log
        await shows(ada, total=3)


async def test_a_game_that_is_broken_from_the_start_is_served_once_it_is_mended(tmp_path):
    write_files(tmp_path, TALLY | {"helper.py": "def worth(number)\n    return number\n"})
    with Dev(tmp_path, "tally:game") as dev:
        assert "SyntaxError" in dev.log
        assert [dev.get(path)[0] for path in ("/healthz", "/dev/", "/")] == [200, 200, 503]
        await dev.save("helper.py", ("(number)", "(number):"), until="Loaded Tally")
        async with match(dev, 1) as (_, ben):
            await shows(ben, total=1)


@pytest.mark.parametrize(
    ("target", "cause"),
    [("taly:game", "no module “taly”"), ("tally:Match", "Try tally:game"), ("a b:c d", "is not MODULE:NAME")],
)
def test_a_target_that_names_no_game_ends_the_command(tmp_path, target, cause):
    command = [SPOREFIELD, "dev", target, "--port", "0"]
    result = subprocess.run(command, cwd=write_files(tmp_path, TALLY), capture_output=True, text=True)
    assert result.returncode == 1
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("ending", [Dev.interrupt, Dev.kill])
async def test_it_listens_on_loopback_alone_and_leaves_nothing_behind(tmp_path, ending, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    own = {"XDG_DATA_HOME": tmp_path / "data", "SPOREFIELD_DATA": tmp_path / "data", "TMPDIR": scratch}
    with Dev(write_files(tmp_path / "game", TALLY), "tally", **own) as dev:
        async with match(dev) as (ada, _):
            await ada.act({"type": "autoplay", "level": "deep"})
            await shows(ada, total=7)
        started = [psutil.Process(dev.pid), *dev.descendants()]
        listening = [c for one in started for c in one.net_connections() if c.status == "LISTEN"]
        assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
        status = ending(dev)
        if ending is Dev.interrupt:
            assert (status, list(scratch.iterdir())) == (0, [])
        wait_until(lambda: not any(map(is_running, started)), "its children to end")
    assert not (tmp_path / "data").exists()
    assert "Traceback" not in dev.log


async def test_the_workbench_is_only_for_its_own_page_and_only_under_dev(dev, node):
    own = f"localhost:{dev.port}"
    for path in ("/dev/", "/dev/seat", "/dev/site.js"):
        assert dev.get(path, Host=own)[0] == 200
        assert dev.get(path, Host=f"game.example:{dev.port}")[0] == 403
        assert dev.get(path, X_Forwarded_For="203.0.113.9")[0] == 403
    assert "/dev/" not in dev.get("/", Host="game.example")[1]
    for origin in ("http://game.example", "http://127.0.0.1:1", "null"):
        for path in ("/dev/ws", "/ws"):
            with pytest.raises(InvalidStatus, match="403"):
                await connect(f"ws://127.0.0.1:{dev.port}{path}", origin=origin, proxy=None)
    for path in ("/dev/", "/dev/seat", "/dev/ws"):
        with pytest.raises(InvalidStatus, match="404"):
            await connect(f"ws://127.0.0.1:{node.port}{path}", proxy=None)
