"""The example game is a package like anyone's, and keeps its roles secret by every route."""

import ast
import asyncio
import importlib
import subprocess
import sys

import pytest

from sporefield.engine.snapshot import read_snapshot, read_state
from sporefield.room.root import Room
from sporefield.store import keys
from tests.support.checkout import ROOT
from tests.support.installing import install
from tests.support.node import clean_environment
from tests.support.wire import Wire, start_match

NIGHTFALL = ROOT / "examples/nightfall"
PUBLIC_MODULES = ("sporefield.engine", "sporefield.testing")
NIGHT_SECONDS = 5


def test_it_imports_only_public_names():
    imported = []
    for file in NIGHTFALL.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported += [(alias.name, None) for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported += [(node.module, alias.name) for alias in node.names]
    ours = [(module, name) for module, name in imported if module.split(".")[0] in ("sporefield", "tests")]
    assert ("sporefield.engine", "Phase") in ours
    for module, name in ours:
        assert module in PUBLIC_MODULES
        assert name in importlib.import_module(module).__all__


@pytest.mark.slow
def test_its_own_tests_pass():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    result = subprocess.run(command, cwd=NIGHTFALL, env=clean_environment(), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def telltales(node, path=()):
    """Whatever in these messages names a wolf's or the seer's role, or holds what only they know."""
    if isinstance(node, dict):
        for key, value in node.items():
            yield from telltales(value, (*path, key))
    elif isinstance(node, list):
        is_patch = path[-1:] == ("patch",)
        for item in node:
            yield from telltales(item[1], (*path, *item[0])) if is_patch else telltales(item, path)
    elif node in ("wolf", "seer", "prowled", "vision"):
        yield node
    elif node is not None:
        yield from {"roles", "pack", "visions", "prowls"}.intersection(path)


def nights(updates):
    """The updates of each night, after the one that begins it."""
    found = {}
    for update in updates:
        if update["phase"] == ["match", "night"]:
            found.setdefault(update["phase_id"], []).append(update)
    return [night[1:] for night in found.values()]


@pytest.mark.slow
async def test_nothing_that_a_watcher_or_a_villager_can_get_tells_a_role(start_node, redis_server, tmp_path):
    node = start_node(env=install(NIGHTFALL, tmp_path))
    watcher, *seated = await asyncio.gather(*(Wire.open(node) for _ in range(8)))
    await watcher.ok("follow_rooms")
    room = await start_match(*seated, game="nightfall", night_seconds=NIGHT_SECONDS)
    began = seated[0].rooms[room]["seq"]
    await watcher.ok("join", room=room, watch=True)
    roles = [wire.view(room)["match"]["role"] for wire in seated]
    pack = [seat for seat, role in enumerate(roles) if role == "wolf"]
    seer, victim, villager = (
        roles.index("seer"),
        *[n for n, role in enumerate(roles) if role == "villager"][:2],
    )

    async def pass_the_day(living, target):
        for phase, action in ("talk", "keep_quiet"), ("voting", "vote"):
            await watcher.phase(room, phase)
            for seat in living:
                vote = {"target": None if seat == target else target} if action == "vote" else {}
                await seated[seat].act(room, action, **vote)

    # One seat acts in the first night, and three in the second.
    await seated[seer].act(room, "inspect", target=pack[0])
    await pass_the_day(range(7), None)
    await watcher.phase(room, "night")
    dawn = watcher.rooms[room]["deadline"]
    await seated[seer].act(room, "inspect", target=pack[1])
    for wolf in pack:
        await seated[wolf].act(room, "bite", target=victim)
    await watcher.phase(room, "talk")
    assert watcher.rooms[room]["deadline"] == dawn + 90_000

    # No client is told the replay's id yet. Knowing it must not help either.
    with redis_server.client() as redis:
        stored = read_snapshot(redis.hget(keys.room(room), "snapshot")).phases[0].state
    replay = read_state(Room, stored).recording.replay

    async def everything_for(wire):
        """Live, then from a second connection that asks for the gap and all else."""
        again = await Wire.open(node, token=wire.token)
        await again.ok("join", room=room, watch=True, since=began)
        log = (await again.ok("log", room=room))["updates"]
        for request in "rooms", "my_rooms", "profile":
            await again.ok(request)
        await again.ok("chat_log", room=room)
        for request in "replay", "replay_file", "analyse":
            assert (await again.error(request, replay=replay))["code"] == "not_found"
        await again.close()
        return [*wire.messages, *again.messages], (wire.updates(room), again.updates(room), log)

    for wire in watcher, seated[villager]:
        traffic, routes = await everything_for(wire)
        assert not set(telltales(traffic))
        for updates in routes:
            second = nights(updates)[-1]
            assert [(one["events"], one["patch"], one["deadline"]) for one in second] == [([], [], dawn)] * 7
        first = [update for update in nights(routes[2])[0] if not update["events"]]
        assert [update["patch"] for update in first] == [[]] * 7
        dusk = next(
            one for one in reversed(wire.updates(room)) if one["phase"][-1] == "night" and one["patch"]
        )
        assert all(value == [] for path, value in dusk["patch"] if path == ["waiting"])

    # The same search does find the secrets of those who hold them.
    assert {"wolf", "pack", "prowled", "prowls"} == set(telltales((await everything_for(seated[pack[0]]))[0]))
    assert {"seer", "vision", "visions"} == set(telltales((await everything_for(seated[seer]))[0]))

    for wolf in pack:
        await seated[wolf].act(room, "resign")
    await watcher.phase(room, "finished")
    assert watcher.view(room)["match"]["roles"] == roles
    assert (await watcher.ok("replay", replay=replay))["summary"]["reason"] == "village"
    await asyncio.gather(*(wire.close() for wire in (watcher, *seated)))
