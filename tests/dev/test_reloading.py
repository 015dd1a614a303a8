"""`sporefield dev` as the real site, across the author's saves."""

import asyncio
import subprocess
from contextlib import asynccontextmanager

import psutil
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from sporefield.client import Client, ClientError
from tests.support.dev import SPOREFIELD, TALLY, Dev, write_files
from tests.support.node import clean_environment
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
            "raise SystemExit(chr(0xDC80))": "SystemExit: \\udc80",
            "import os; os._exit(4)": "Exit status 4",
        }
        for turn, (line, cause) in enumerate(faults.items()):
            said = await dev.save("helper.py", (former, f"{line}\ndef worth"), until="last good save")
            assert cause in said
            former = f"{line}\ndef worth"
            await rooms[turn % 2].act(add(1))
        await dev.save("helper.py", (former, "def worth"), ("* 1", "* 10"))
        await rooms[0].act(add(1))
        await shows(rooms[1], total=12)


async def test_code_that_never_returns_or_ends_the_process_does_not_end_the_server(dev):
    async with match(dev, 1) as (ada, ben):
        await dev.save("helper.py", ("return", "while True: pass\n    return"))
        # Both limits take seconds, so the last good save overruns while the next one hangs as it loads.
        hang = "import time; time.sleep(99)\n"
        hanging = asyncio.create_task(dev.save("helper.py", ("def", f"{hang}def"), until="last good save"))
        with pytest.raises(ClientError):
            await ben.act(add(1))
        assert ", in worth" in await dev.prints("In sporefield")
        assert "Overrun" in dev.log
        assert 'helper.py", line 1 in <module>' in await hanging

        once = "if not os.path.exists('died'): os.mkdir('died'); os._exit(5)"
        await dev.save("helper.py", (hang, ""), ("while True: pass", f"import os\n    {once}"))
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


def test_a_target_that_names_no_game_ends_the_command(tmp_path):
    command, env = [SPOREFIELD, "dev", "taly:game", "--port", "0"], clean_environment(TMPDIR=tmp_path)
    result = subprocess.run(
        command, cwd=write_files(tmp_path, TALLY), env=env, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "no module “taly”" in result.stderr
    assert "Traceback" not in result.stderr


async def test_it_listens_on_loopback_alone_and_leaves_nothing_behind(tmp_path, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    own = {"XDG_DATA_HOME": tmp_path / "data", "SPOREFIELD_DATA": tmp_path / "data", "TMPDIR": scratch}
    # The second start removes the folder that the first has left.
    for ending, folders in ((Dev.kill, 1), (Dev.interrupt, 0)):
        with Dev(write_files(tmp_path / ending.__name__, TALLY), "tally", **own) as dev:
            async with match(dev) as (ada, _):
                await ada.act({"type": "autoplay", "level": "deep"})
                await shows(ada, total=7)
            started = [psutil.Process(dev.pid), *dev.descendants()]
            listening = [c for one in started for c in one.net_connections() if c.status == "LISTEN"]
            assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
            status = ending(dev)
            wait_until(lambda started=started: not any(map(is_running, started)), "its children to end")
        assert len(list(scratch.iterdir())) == folders
        assert "Traceback" not in dev.log
    assert status == 0
    assert not (tmp_path / "data").exists()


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
