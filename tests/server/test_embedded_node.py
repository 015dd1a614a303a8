"""`sporefield.server.serve`: a node inside someone else's program."""

import asyncio
import gc
import logging
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import aiohttp
import psutil
import pytest
import uvloop
from prometheus_client import REGISTRY

from sporefield.client import Client, ClientError
from sporefield.engine import Refused
from sporefield.games.spore import game as spore_field
from sporefield.room.catalog import find_game
from sporefield.server import StartupError, serve
from tests.server.riddle import riddle
from tests.support.checkout import ROOT
from tests.support.guide import extract
from tests.support.node import clean_environment
from tests.support.processes import free_port
from tests.support.site import last_view, unpack_frames
from tests.support.waiting import async_wait_until

pytestmark = pytest.mark.slow


async def against(level, client, game="riddle", **settings):
    room = await client.create(game, settings)
    await room.act({"type": "add_ai", "level": level})
    await room.act({"type": "start"})
    return room


async def outcome_of(room):
    await room.act({"type": "say", "word": "guess"})
    return await room.wait_for(lambda room: room.view["outcome"])


def holdings():
    """All that a node could leave behind."""
    process = psutil.Process()
    return {
        "tasks": asyncio.all_tasks(),
        "threads": set(threading.enumerate()),
        "timers": {timer for timer in asyncio.get_running_loop()._scheduled if not timer.cancelled()},
        "files": process.num_fds(),
        "children": {child.pid for child in process.children(recursive=True)},
    }


@pytest.fixture
def leaves_nothing():
    """Without the collector, which would close what the node forgot to."""
    gc.collect()
    gc.disable()
    yield holdings
    gc.enable()


async def test_a_game_of_closures_has_its_searching_ai_queries_replays_and_coach(tmp_path):
    async with serve(games=[riddle("owl")], port=0, data=tmp_path) as server, Client(server.url) as client:
        outcome = await outcome_of(await against("deep", client))
        assert outcome["winners"] == [1]
        word, process = (await client.request("query", game="riddle", name="hint"))["answer"]
        assert word == "owl"
        assert process != os.getpid()
        frames = unpack_frames(await client.request("replay", replay=outcome["replay"]))
        assert last_view(frames)["match"]["said"] == {"0": "guess", "1": "owl"}

        async def analysis():
            return (await client.request("analyse", replay=outcome["replay"]))["analysis"]

        assert await async_wait_until(analysis, interval=0.2) == {"answer": "owl"}


async def test_two_nodes_keep_their_own_games_even_of_one_id(tmp_path):
    async with (
        serve(games=[riddle("owl")], port=0, data=tmp_path / "a") as first,
        serve(games=[riddle("elk"), "Slime"], port=0, data=tmp_path / "b") as second,
        Client(first.url) as ada,
        Client(second.url) as bob,
    ):
        for client, word, games in [(ada, "owl", ["riddle"]), (bob, "elk", ["riddle", "slime"])]:
            assert [one["game"] for one in (await client.request("games"))["games"]] == games
            outcome = await outcome_of(await against("deep", client))
            assert (outcome["winners"], outcome["reason"]) == ([1], word)
        with pytest.raises(ClientError, match=r"The games are: riddle\. "):
            await ada.create("slime")
        with pytest.raises(Refused):
            find_game("riddle")


async def test_a_folder_opens_again_with_its_match_while_another_nodes_child_lives(tmp_path):
    game = riddle("owl")
    async with serve(games=[game], port=0, data=tmp_path / "other") as other, Client(other.url) as bob:
        async with serve(games=[game], port=0, data=tmp_path / "a") as server, Client(server.url) as ada:
            code = (await against("quick", ada)).code
            await bob.request("query", game="riddle", name="hint")
        async with (
            serve(games=[game], port=server.port, data=tmp_path / "a") as server,
            Client(server.url, token=ada.token) as ada,
        ):
            assert (await outcome_of(await ada.join(code)))["winners"] == []


async def test_leaving_in_mid_play_leaves_nothing(tmp_path, leaves_nothing):
    before = leaves_nothing()
    with socket.socket() as silent:
        async with (
            serve(games=[riddle("owl"), spore_field], port=0, data=tmp_path, metrics_port=0) as server,
            Client(server.url) as client,
        ):
            silent.connect(("127.0.0.1", server.port))
            await client.request("query", game="riddle", name="hint")
            await against("stuck", client)
            await against("easy", client, "sporefield", turn_seconds=5)
            assert len(holdings()["children"] - before["children"]) >= 3
    assert leaves_nothing() == before


async def test_the_api_and_the_webhook_run_and_leave_nothing(tmp_path, leaves_nothing):
    secrets = {"api_key": "k" * 40, "webhook_secret": "whsec_" + "a" * 32, "jwt_secret": "s" * 40}
    with socket.create_server(("127.0.0.1", 0)) as receiver, socket.socket() as idle:
        receiver.setblocking(False)
        before, hook = leaves_nothing(), f"http://127.0.0.1:{receiver.getsockname()[1]}"
        async with (
            serve(
                games=[riddle("owl")], port=0, data=tmp_path, api_port=0, webhook=hook, **secrets
            ) as server,
            Client(server.url) as client,
            aiohttp.ClientSession(server.api_url, headers={"Authorization": "Bearer " + "k" * 40}) as api,
        ):
            idle.connect(("127.0.0.1", urlsplit(server.api_url).port))
            replay = (await outcome_of(await against("quick", client)))["replay"]
            async with api.get(f"/v1/matches/{replay}") as response:
                assert (await response.json())["game"] == "riddle"
            unanswered, _ = await asyncio.get_running_loop().sock_accept(receiver)
        unanswered.close()
        assert leaves_nothing() == before


@pytest.mark.parametrize("turns", [0, 2, None], ids=["at once", "while starting", "in the block"])
async def test_cancelling_again_and_again_leaves_nothing(tmp_path, leaves_nothing, turns):
    before, inside = leaves_nothing(), asyncio.Event()

    async def program():
        async with serve(games=[riddle("owl")], port=0, data=tmp_path):
            inside.set()
            await asyncio.Future()

    task = asyncio.create_task(program())
    if turns is None:
        await inside.wait()
    for _ in range((turns or 0) + 1):
        await asyncio.sleep(0)
    while task.cancel():  # noqa: ASYNC110 (it cancels each time)
        await asyncio.sleep(0.01)
    assert task.cancelled()
    assert inside.is_set() == (turns is None)
    assert leaves_nothing() == before


async def test_a_failed_start_names_its_cause_and_leaves_nothing(tmp_path, leaves_nothing):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as busy:
        taken = busy.getsockname()[1]
        for flags, words in [
            ({"port": taken}, "in use. Try another --port"),
            ({"api_port": taken, "api_key": "k" * 40}, "Try another --api-port"),
            ({"metrics_port": taken}, "Cannot serve metrics"),
            ({"data": tmp_path / "file"}, "it is a file"),
            ({"redis": f"redis://127.0.0.1:{free_port()}", "data": None}, "Cannot use Redis"),
            ({"games": ["chess"]}, "The installed games are: sporefield, slime"),
            ({"games": [riddle("owl"), riddle("elk")]}, "Two different games have the id “riddle”"),
        ]:
            before = leaves_nothing()
            with pytest.raises(StartupError, match=words):
                async with serve(**{"port": 0, "data": tmp_path / "data"} | flags):
                    pytest.fail("It started.")
            assert leaves_nothing() == before


async def test_an_error_in_the_block_comes_out_as_it_is(tmp_path):
    with pytest.raises(ZeroDivisionError):
        async with serve(port=0, data=tmp_path):
            raise ZeroDivisionError


def settings_of_the_program():
    ours, root = logging.getLogger("sporefield"), logging.getLogger()
    return (
        [signal.getsignal(number) for number in signal.valid_signals()],
        signal.getitimer(signal.ITIMER_VIRTUAL),
        [(logger.level, logger.propagate, [*logger.handlers]) for logger in (ours, root)],
        (gc.get_threshold(), gc.get_freeze_count()),
        [family.name for family in REGISTRY.collect() if family.name.startswith("sporefield")] or None,
    )


async def test_it_takes_over_nothing_and_serves_its_metrics_by_itself(tmp_path):
    before = settings_of_the_program()
    async with serve(port=0, data=tmp_path, metrics_port=0) as server, Client(server.url) as client:
        await client.create("sporefield")
        assert settings_of_the_program() == before
        assert before[-1] is None
        with await asyncio.to_thread(urllib.request.urlopen, server.metrics_url) as response:
            assert {"sporefield_ready 1.0", "sporefield_rooms 1.0"} <= {
                *response.read().decode().splitlines()
            }


async def test_logs_change_only_as_asked_and_return_in_whatever_order_nodes_end(redis_server):
    before, ours = settings_of_the_program(), logging.getLogger("sporefield.web")
    first = serve(port=0, redis=redis_server.url, log_level="error", log_format="json")
    await first.__aenter__()
    assert not ours.isEnabledFor(logging.WARNING)
    async with serve(port=0, redis=redis_server.url, log_level="DEBUG"):
        await first.__aexit__(None, None, None)
        assert ours.isEnabledFor(logging.DEBUG)
    assert settings_of_the_program() == before


@pytest.mark.parametrize(
    ("run", "game"), [(asyncio.run, "riddle"), (uvloop.run, "riddle"), (asyncio.run, None)]
)
def test_it_runs_off_the_main_thread_on_either_loop(tmp_path, run, game):
    async def program():
        games = [riddle("owl") if game else spore_field]
        async with serve(games=games, port=0, data=tmp_path) as server, Client(server.url) as client:
            room = await against("deep" if game else "easy", client, games[0].id)
            await room.act({"type": "resign"})
            replay = (await room.wait_for(lambda room: room.view["outcome"]))["replay"]
            return (await client.request("replay", replay=replay))["summary"]["game"]

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(run, program()).result() == (game or "sporefield")


SCRIPT = """
async def main():
    async with serve(games=[riddle("owl")], port=0, data="data") as server, Client(server.url) as client:
        print((await client.request("query", game="riddle", name="hint"))["answer"][0])

import asyncio, atexit
from sporefield.client import Client
from sporefield.server import serve
print("begun")
atexit.register(print, "ended")
asyncio.run(main())
"""


def test_a_script_with_its_game_in_it_runs_once_and_ends_cleanly(tmp_path):
    (tmp_path / "main.py").write_text((ROOT / "tests/server/riddle.py").read_text() + SCRIPT)
    command, buffered = [sys.executable, "-X", "dev", "main.py"], clean_environment(PYTHONUNBUFFERED="")
    done = subprocess.run(command, cwd=tmp_path, env=buffered, capture_output=True, text=True, check=True)
    assert done.stdout == "begun\nowl\nended\n"
    assert not any(word in done.stderr for word in ("Warning", "Traceback", "never")), done.stderr


def test_the_example_in_the_docs_runs(tmp_path):
    example = (ROOT / "docs/reference/embedding.md").read_text().split("```python")[1].partition("```")[0]
    printed = subprocess.check_output([sys.executable, "-c", example], cwd=tmp_path, text=True)
    assert re.fullmatch(r"http://127.0.0.1:\d+/r/\w{5}\n", printed)


@pytest.mark.slow
def test_the_reference_pages_own_test_passes(tmp_path):
    folder = extract("reference/embedding.md", tmp_path / "own")
    command = [sys.executable, "-m", "pytest", "-p", "no:schemathesis", "--basetemp", tmp_path / "run"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert "1 passed" in result.stdout, result.stdout
