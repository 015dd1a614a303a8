"""Runs one check, and the code that its failure prints."""

import textwrap

import pytest

from sporefield.testing import ContractError
from sporefield.testing.suite import Trial


def check(name, game, settings=None, **more):
    Trial(game, settings or {}, seeds=2, steps=1, **more).run(name)


def failure(name, game, settings=None, **more):
    with pytest.raises(ContractError) as caught:
        check(name, game, settings, **more)
    return str(caught.value)


def printed_code(report):
    return textwrap.dedent(report.split("To see it again:\n\n")[1])


def printed_steps(report):
    return [line.strip() for line in printed_code(report).splitlines() if line.strip().startswith("match.")]


def paste(report, game):
    exec(printed_code(report), {"game": game})
