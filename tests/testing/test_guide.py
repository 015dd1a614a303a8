"""The guide's own code, taken from the page."""

import asyncio
import re
import shutil
import subprocess
import sys

import pytest

import sporefield.client
import sporefield.engine
import sporefield.testing
from sporefield.client import Client, ClientError
from tests.support.checkout import ROOT
from tests.support.guide import apply_diffs, extract, read_page, write_guide_game
from tests.support.installing import install
from tests.support.node import SPOREFIELD, clean_environment

GUIDE = "how-to/write-a-game.md"
LATER_RULES = """
from sporefield.testing import LocalMatch
from truffles import game
from truffles.rules import Bid


def test_a_lucky_card_doubles_the_pot_and_the_hungry_go_home():
    match = LocalMatch(game, {"seats": 3, "cards": 3}, options=[None, None, {"lucky": 2}])
    pot = match.view()["match"]["pot"]
    for seat, card in enumerate([3, 3, 2]):
        match.act(seat, Bid(card))
    match.wait(1500)
    assert match.eliminated == [0, 1]
    assert (match.outcome.places, match.outcome.scores) == ([2, 2, 1], [0, 0, 2 * pot])
    assert (game.version, game.older[0].page.parent.name) == (2, "v1")


def test_the_late_bid_their_lowest_card_and_a_resignation_gives_places():
    match = LocalMatch(game)
    match.act(0, Bid(4))
    match.wait(30_000)
    assert match.view()["match"]["last_bids"] == [4, 1]
    match.act(0, {"type": "resign"})
    assert (match.outcome.winners, match.outcome.places) == ([1], [2, 1])
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_guide_game(tmp_path_factory.mktemp("guide"))


@pytest.fixture(scope="module")
def installed(source):
    return install(source, source.parent / "installed")


def run(installed, *command, cwd=None):
    result = subprocess.run(
        command, env=clean_environment(**installed), cwd=cwd, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_rules_have_under_100_lines(tmp_path):
    assert 50 < len((extract(GUIDE, tmp_path) / "truffles/rules.py").read_text().splitlines()) < 100


@pytest.mark.slow
def test_its_own_tests_pass_against_the_installed_package(source, installed, tmp_path):
    shutil.copy(source / "tests/test_rules.py", tmp_path)
    assert "24 passed" in run(installed, sys.executable, "-m", "pytest", "-q", cwd=tmp_path)


@pytest.mark.slow
def test_the_later_sections_can_be_followed_in_order(source, tmp_path):
    folder = shutil.copytree(source, tmp_path / "truffles")
    features, versions = read_page(GUIDE).split("## Change the rules of a released game")
    apply_diffs(features, folder)
    run({}, "sh", "-ec", re.search(r"```sh\n(.*?)```", versions, re.DOTALL)[1], cwd=folder)
    apply_diffs(versions, folder)
    (folder / "tests/test_later.py").write_text(LATER_RULES)
    assert "26 passed" in run({}, sys.executable, "-m", "pytest", "-q", cwd=folder)


def test_its_excerpts_are_the_examples_own_lines():
    excerpts = re.findall(r'^```\w+ from="([^"]+)"\n(.*?)^```$', read_page(GUIDE), re.MULTILINE | re.DOTALL)
    assert excerpts
    for name, code in excerpts:
        parts = re.split(r"^ *\.\.\.\n", code, flags=re.MULTILINE)
        assert re.search(".*".join(map(re.escape, parts)), (ROOT / name).read_text(), re.DOTALL)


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
