"""A short chaos run, and proof that its checker can fail."""

import asyncio
import sys

import pytest

from tests.faults.chaos import checker, sabotage
from tests.faults.chaos.bots import Tables
from tests.faults.chaos.fleet import KINDS, Fleet, schedule
from tests.faults.chaos.run import run
from tests.support.checkout import ROOT
from tests.support.waiting import async_wait_until


@pytest.mark.timeout(420)
async def test_no_match_is_lost_while_processes_and_links_fail(stage):
    report = await run(Fleet(stage), seed=2, faults=30, tables=6)

    assert report.findings == []
    assert report.faults.keys() == KINDS.keys()
    assert report.figures["acknowledged actions"] > report.figures["matches"] >= 6


def test_a_seed_fixes_the_faults():
    assert list(schedule(1, 50, 3)) == list(schedule(1, 50, 3)) != list(schedule(2, 50, 3))


@pytest.mark.allow_tracebacks
@pytest.mark.parametrize(
    ("flaw", "kinds"),
    [
        (sabotage.answer_without_saving, {checker.LOST, checker.UNTRUE}),
        (sabotage.forget_keys, {checker.TWICE, checker.REFUSED}),
        (sabotage.ignore_other_nodes, {checker.SEQUENCE}),
        (sabotage.skip_broadcasts, {checker.SEQUENCE}),
        (sabotage.publish_secrets, {checker.SECRET}),
        (sabotage.lose_tape, {checker.REPLAY}),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
async def test_the_checker_catches_a_broken_commit(stage, monkeypatch, flaw, kinds):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    launcher = [sys.executable, "-m", sabotage.__name__, flaw.__name__]
    fleet = Fleet(stage, size=2 if flaw is sabotage.ignore_other_nodes else 1, launcher=launcher)
    tables = Tables(fleet.urls, seed=1, think=0.02)
    playing = asyncio.create_task(tables.play(8))

    with fleet.redis.client() as redis:
        await async_wait_until(
            lambda: kinds <= {finding.kind for finding in checker.check(tables.matches, redis)[0]},
            f"the checker to report {kinds}",
            interval=0.5,
        )
    playing.cancel()
    await asyncio.wait([playing])
