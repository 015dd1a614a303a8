"""The guide's own code, taken from the page."""

import asyncio
import re
import subprocess
import sys

import pytest

import sporefield.client
import sporefield.engine
import sporefield.testing
from sporefield.client import Client, ClientError
from tests.support.checkout import ROOT
from tests.support.guide import extract, install_guide_game
from tests.support.node import SPOREFIELD, clean_environment


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install_guide_game(tmp_path_factory.mktemp("guide"))


def run(installed, *command, cwd=None):
    result = subprocess.run(
        command, env=clean_environment(**installed), cwd=cwd, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_game_has_under_100_lines(tmp_path):
    assert (
        50 < len((extract("how-to/write-a-game.md", tmp_path) / "truffles.py").read_text().splitlines()) < 100
    )


@pytest.mark.slow
def test_its_own_tests_pass_against_the_installed_package(installed, tmp_path):
    (extract("how-to/write-a-game.md", tmp_path) / "truffles.py").unlink()
    assert "23 passed" in run(installed, sys.executable, "-m", "pytest", "-q", cwd=tmp_path)


@pytest.mark.slow
def test_the_guides_commands_find_it(installed):
    assert run(installed, SPOREFIELD, "phases", "truffles").split() == [
        "match",
        "└─",
        "round",
        "├─",
        "bidding",
        "bid",
        "└─",
        "reveal",
    ]
    assert "Ended by: truffles 100" in run(
        installed, SPOREFIELD, "arena", "pig", "--game", "truffles", "-j", "1"
    )


def test_installing_it_does_not_change_the_default_game(installed):
    assert run(installed, SPOREFIELD, "arena", "easy", "-n", "1").startswith("Spore Field")


@pytest.mark.slow
async def test_two_people_and_its_ai_play_it_through_a_real_server(installed, start_node):
    node = start_node(env=installed)
    async with Client(node.url) as ann, Client(node.url) as bob:
        mine = await ann.create("truffles", {"seats": 3, "cards": 2})
        theirs = await bob.join(mine.code)
        await theirs.act({"type": "ready"})
        await mine.act({"type": "add_ai", "level": "pig"})
        await mine.act({"type": "start"})

        await mine.act({"type": "bid", "card": 2})
        await theirs.wait_for(lambda room: room.seq >= mine.seq)
        assert (mine.view["match"]["my_bid"], theirs.view["match"]["my_bid"]) == (2, None)
        with pytest.raises(ClientError, match="You do not hold a 9"):
            await theirs.act({"type": "bid", "card": 9})
        await theirs.act({"type": "bid", "card": 1})
        await theirs.wait_for(lambda room: room.view["match"]["last_bids"][:2] == [2, 1])

        async def play_last_card(room, card):
            await room.wait_for(lambda room: room.my_turn)
            await room.act({"type": "bid", "card": card})
            return await room.wait_for(lambda room: room.view["outcome"])

        outcome, _ = await asyncio.gather(play_last_card(mine, 1), play_last_card(theirs, 2))
        # The AI must copy one person in each round, which leaves that pot to the other.
        scores = mine.view["match"]["scores"]
        assert outcome["reason"] == "truffles"
        assert all(scores[seat] == max(scores) > 0 for seat in outcome["winners"])
        assert 2 not in outcome["winners"]


@pytest.mark.parametrize(
    ("module", "page"),
    [
        (sporefield.engine, "reference/engine.md"),
        (sporefield.testing, "reference/testing.md"),
        (sporefield.client, "reference/client.md"),
    ],
)
def test_the_reference_has_every_public_name(module, page):
    documented = set(re.findall(r"`(\w+)", (ROOT / "docs" / page).read_text(encoding="utf-8")))
    assert set(module.__all__) <= documented
