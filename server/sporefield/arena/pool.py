"""Spreads a plan's matches over processes. A match's result does not depend on which one plays it."""

import multiprocessing
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from contextlib import closing
from itertools import islice

from sporefield.arena.bot_host import tie_to_parent
from sporefield.arena.plan import Plan
from sporefield.arena.referee import Referee, Result

_referee: Referee


def play_all(plan: Plan, jobs: int, load_game: Callable[[], object]) -> Generator[Result, None, None]:
    """Each result as it comes. Close the generator to stop early.

    Each new process calls `load_game`, because the plan's game may not be installed.
    """
    numbers, jobs = iter(range(plan.matches)), min(jobs, plan.matches)
    if jobs == 1:
        with closing(Referee(plan)) as referee:
            yield from map(referee.play, numbers)
        return
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _begin, (plan, load_game)) as pool:
        try:
            running = {pool.submit(_play, number) for number in islice(numbers, 4 * jobs)}
            while running:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                running |= {pool.submit(_play, number) for number in islice(numbers, len(done))}
                yield from (future.result() for future in done)
        except BaseException:
            # The pool would wait for the matches under way.
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _begin(plan: Plan, load_game: Callable[[], object]) -> None:
    global _referee
    tie_to_parent()
    load_game()
    _referee = Referee(plan)


def _play(number: int) -> Result:
    return _referee.play(number)
