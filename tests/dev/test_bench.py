"""The workbench's match, through the socket that its page uses."""

import pytest

from sporefield.client import Client

pytestmark = pytest.mark.slow


def total(number):
    return lambda shown: f"'total': {number}," in shown["match"]["views"][-1]


def fails(cause):
    return lambda shown: any(cause in problem["detail"] for problem in shown["problems"])


async def add(dev, bench, seat, number):
    await act(dev, bench, seat, type="add", number=number)


async def act(dev, bench, seat, **action):
    setup = bench.shown["setup"]
    async with Client(dev.url, token=setup["tokens"][f"Seat {seat}"]) as client:
        await client.request("act", room=setup["room"], action=action)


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
        shown = await bench.shows(total(16))
        steps = shown["match"]["steps"]
        assert [step["number"] for step in steps] == [1, 2, 3, 4, 5, 6]
        assert steps[-1]["keep"] > 6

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
        shown = await bench.shows(lambda shown: total(5)(shown) and not shown["problems"])
        assert [step["text"] for step in shown["match"]["steps"]] == ["add number=5"]
        assert [event["text"] for event in shown["match"]["events"]] == ["match_start", "added number=5"]
        shown = await bench.order("play", seat=1, level="deep", until=fails("ZeroDivisionError"))
        causes = {problem["detail"].partition(":")[0] for problem in shown["problems"]}
        assert {"IndexError", "ZeroDivisionError"} <= causes
        assert "ZeroDivisionError" in await dev.save("helper.py", ("number * 1", "number"))

        await dev.save("tally.py", ("[][7]", "7"), ("1 // 0", "1"), ("rules.goal", "rules.gaol"))
        await bench.shows(total(12))
        await bench.order("restart", until=fails("no attribute 'gaol'"))
        await dev.save("tally.py", ("gaol", "goal"))
        await bench.shows(total(0))


async def test_a_clock_stays_paused_through_saves_and_is_skipped_with_a_tape_that_replays(dev):
    def left(milliseconds):
        return lambda shown: shown["match"]["time_left"] == milliseconds

    async with dev.workbench() as bench, Client(dev.url) as client:
        await bench.order("skip", until=lambda shown: shown["notices"] == ["No clock is running."])
        await bench.order("pause", paused=True, until=lambda shown: shown["match"]["paused"])
        await bench.order("restart", settings={"goal": 30, "turn_ms": 90_000}, until=left(90_000))
        room = await client.join(bench.shown["setup"]["room"], watch=True)

        await dev.save("label.txt", ("first", "second"))
        await add(dev, bench, 0, 1)
        await bench.order("skip", until=total(11))
        assert left(90_000)(bench.shown)
        await bench.order("back", steps=bench.shown["match"]["steps"][0]["keep"], until=total(1))
        assert left(90_000)(bench.shown)

        await bench.order("pause", paused=False, until=left(None))
        await bench.order("skip", until=total(11))
        await room.wait_for(
            lambda room: room.view["match"]["total"] == 11 and room.deadline < client.now + 10**5
        )
        assert room.deadline > client.now + 60_000
        await bench.order("skip", until=total(21))
        await bench.order("skip", until=lambda shown: shown["match"]["outcome"])
        await room.wait_for(lambda room: room.view["outcome"])
        assert (await client.request("replay", replay=room.view["outcome"]["replay"]))["frames"]
        assert not bench.shown["problems"]


async def test_a_match_on_another_version_or_with_nobody_to_move_says_so(dev):
    raised = 'game = replace(game, version=2, older=(game,), title="Two")\n'
    last = 'page=Path("page"))\n'
    async with dev.workbench() as bench:
        await dev.save("tally.py", (last, f"{last}from dataclasses import replace\n{raised}"))
        await bench.shows(lambda shown: shown["match"]["old_version"])
        assert "stays on version 1, so your edits to version 2 do not show" in dev.log
        await bench.order("restart", settings={"seats": 3}, until=lambda s: len(s["match"]["views"]) == 4)
        assert bench.shown["match"]["old_version"] is bench.shown["match"]["stuck"] is None

        said = await dev.save("tally.py", (raised, ""))
        assert "(it began under version 2, and the game is now version 1). It kept every step." in said

        await act(dev, bench, 0, type="resign")
        shown = await bench.shows(lambda shown: shown["match"]["stuck"])
        assert "Seat 0 has resigned, and the phase “turn” now waits for nobody" in shown["match"]["stuck"]
