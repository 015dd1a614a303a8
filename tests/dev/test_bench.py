"""The workbench's match, through the socket that its page uses."""

import pytest

from sporefield.client import Client

pytestmark = pytest.mark.slow


def total(number):
    return lambda shown: f"'total': {number}," in shown["match"]["views"][-1]


def fails(cause):
    return lambda shown: any(cause in problem["detail"] for problem in shown["problems"])


async def add(dev, bench, seat, number):
    setup = bench.shown["setup"]
    async with Client(dev.url, token=setup["tokens"][f"Seat {seat}"]) as client:
        await client.request("act", room=setup["room"], action={"type": "add", "number": number})


async def test_stepping_back_holds_the_ai_and_forgets_what_was_undone(dev):
    async with dev.workbench() as bench:
        chosen = {"settings": {"seats": 3, "goal": 30}, "options": {0: {"red": True}}}
        await bench.order(
            "restart", **chosen, until=lambda shown: "'red': True" in shown["match"]["views"][0]
        )
        for seat in (1, 2):
            await bench.order(
                "play", seat=seat, level="one", until=lambda s, n=seat: len(s["setup"]["levels"]) == n
            )
        await add(dev, bench, 0, 10)
        await bench.shows(total(12))

        await bench.order("back", until=total(11))
        shown = await bench.order("back", until=total(10))
        assert shown["match"]["waiting"] == [1]
        assert shown["match"]["events"][1:] == [{"text": "added number=10", "to": [0]}]
        await bench.order("resume", until=total(12))

        await add(dev, bench, 0, 20)
        await bench.shows(lambda shown: shown["match"]["outcome"])
        await bench.order("back", until=total(12))
        await add(dev, bench, 0, 2)
        await bench.shows(total(16))

        await dev.save("helper.py", ("* 1", "* 2"))
        shown = await bench.order("back", steps=10**6, until=total(32 - 2))
        assert "already over" in shown["notices"][0]

        await bench.order(
            "restart", settings={"seats": 9}, until=lambda shown: "Seats" in str(shown["notices"])
        )
        await bench.order("back", steps=0, until=total(0))


async def test_every_kind_of_exception_is_shown_and_a_fix_takes_the_match_on(dev):
    async with dev.workbench() as bench:
        await add(dev, bench, 0, 5)
        await dev.save("tally.py", ("self.state.total,", "self.state.totl,"))
        await bench.shows(fails("no attribute 'totl'"))

        await dev.save("tally.py", ("totl", "total"), ("Add(1)", "Add(1 // 0)"), ("Add(7)", "Add([][7])"))
        await bench.shows(lambda shown: total(5)(shown) and not shown["problems"])
        shown = await bench.order("play", seat=1, level="deep", until=fails("ZeroDivisionError"))
        assert fails("IndexError")(shown)
        assert "ZeroDivisionError" in await dev.save("helper.py", ("number * 1", "number"))

        await dev.save("tally.py", ("[][7]", "7"), ("1 // 0", "1"), ("Count(rules.goal", "Count(rules.gaol"))
        await bench.shows(total(12))
        await bench.order("restart", until=fails("no attribute 'gaol'"))
        await dev.save("tally.py", ("gaol", "goal"))
        await bench.shows(total(0))
