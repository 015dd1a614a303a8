"""A short chaos run, and proof that its checker can fail."""

import asyncio
import sys

import pytest

from tests.faults.chaos import checker, sabotage
from tests.faults.chaos.bots import Tables
from tests.faults.chaos.fleet import KINDS, Fleet, schedule
from tests.faults.chaos.neighbours import Neighbours
from tests.faults.chaos.results import check_results
from tests.faults.chaos.run import run
from tests.support.waiting import async_wait_until


@pytest.mark.timeout(420)
@pytest.mark.parametrize(("topology", "faults"), [("single", 24), ("sentinel", 12), ("cluster", 12)])
async def test_no_match_is_lost_while_processes_and_links_fail(stage, topology, faults):
    report = await run(Fleet(stage, topology), seed=2, faults=faults, tables=4)

    assert report.findings == []
    assert report.faults.keys() == KINDS[topology].keys()
    assert report.figures["acknowledged actions"] > report.figures["matches"] >= 4
    assert report.figures["results delivered"] >= report.figures["matches"]


def test_a_seed_fixes_the_faults():
    first, again, other = (list(schedule("single", seed, 50, 3)) for seed in (1, 1, 2))
    assert first == again != other


def broken_fleet(stage, flaw, size=1):
    return Fleet(
        stage, size=size, launcher=[sys.executable, "-m", sabotage.__name__, flaw.__name__], spare=False
    )


async def until_reported(kinds, findings, *work):
    tasks = [asyncio.create_task(one) for one in work]
    await async_wait_until(
        lambda: kinds <= {finding.kind for finding in findings()},
        f"the checker to report {kinds}",
        interval=0.5,
    )
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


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
async def test_the_checker_catches_a_broken_commit(stage, flaw, kinds):
    fleet = broken_fleet(stage, flaw, size=2 if flaw is sabotage.ignore_other_nodes else 1)
    tables = Tables(fleet, seed=1, think=0.02)

    with fleet.store.client() as redis:
        await until_reported(kinds, lambda: checker.check(tables.matches, redis)[0], tables.play(8))


@pytest.mark.parametrize(
    ("flaw", "kind"),
    [(sabotage.never_retry, checker.UNDELIVERED), (sabotage.rewrite_results, checker.MISREPORTED)],
    ids=lambda value: getattr(value, "__name__", ""),
)
async def test_the_checker_catches_a_broken_webhook(stage, flaw, kind):
    fleet = broken_fleet(stage, flaw)
    tables = Tables(fleet, seed=1, think=0.02)

    with fleet.store.client() as redis:
        await until_reported(
            {kind}, lambda: check_results(fleet.receiver, redis, may_wait=True), tables.play(8)
        )


async def test_the_checker_catches_a_failure_that_leaves_its_room(stage):
    fleet = broken_fleet(stage, sabotage.let_failures_out)
    neighbours = Neighbours(fleet.spared)
    await neighbours.open_rooms()

    # A failure harms a healthy room only if the two share a round trip, which may take some tries.
    async def keep_breaking():
        async with asyncio.TaskGroup() as games:
            while True:
                games.create_task(neighbours.break_a_game(0))
                await asyncio.sleep(0.17)

    await until_reported(
        {checker.UNANSWERED},
        lambda: checker.check_neighbours(neighbours, fleet.store),
        neighbours.keep_asking(),
        keep_breaking(),
    )


async def test_the_checker_catches_a_clock_that_runs_while_a_node_is_cut_off(stage):
    fleet = broken_fleet(stage, sabotage.wait_for_nobody, size=2)
    tables = Tables(fleet, seed=1, think=0.5, direct_share=1)

    async def cut_off_one_node():
        await async_wait_until(lambda: fleet.nodes[0].metric("sporefield_commits_total") > 60, interval=0.2)
        fleet.store_links[0].black_hole()

    with fleet.store.client() as redis:
        await until_reported(
            {checker.TURN},
            lambda: checker.check(tables.matches, redis)[0],
            tables.play(6),
            cut_off_one_node(),
        )
