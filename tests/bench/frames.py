"""What a frame costs while turns play on 32 x 32 with 4 seats: `python -m tests.bench.frames`.

Headless Chromium paints the canvas in software, on the page's own thread, so that thread's CPU time holds
the script, the layout and every pixel. Frames a second are by the wall clock, and need an idle machine.
"""

import asyncio
import random
import statistics

from tests.browser.spore.studio import open_studio

SCREENS = {
    "1280 x 800 at 1x": {"viewport": {"width": 1280, "height": 800}},
    "360 x 740 at 3x": {"viewport": {"width": 360, "height": 740}, "device_scale_factor": 3},
}

TIME_ANIMATION = """async () => {
  const board = document.querySelector(".spore");
  const frame = () => new Promise(requestAnimationFrame);
  while (board.dataset.playing !== "true") await frame();
  const gaps = [];
  for (let last = await frame(); board.dataset.playing === "true"; ) {
    const now = await frame();
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""


async def thread_ms(session):
    metrics = (await session.send("Performance.getMetrics"))["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


async def time_round(game):
    """For each turn, the gaps between its frames and the CPU time that they took."""
    session = await game.page.context.new_cdp_session(game.page)
    await session.send("Performance.enable")
    chance, turns = random.Random(1), []
    while not game.match["result"]:
        empty = [cell for cell, owner in enumerate(game.match["owner"]) if owner == -1]
        sheltered = (await game.room.query("preview", {"place": None}))["sheltered"]
        await game.play(chance.choice(empty))
        await game.rival_is_last()
        await game.frames(30)
        started = await thread_ms(session)
        gaps, _ = await asyncio.gather(
            game.page.evaluate(TIME_ANIMATION), game.answer(chance.choice(empty), *sheltered[:18])
        )
        turns.append((gaps, await thread_ms(session) - started))
    return turns


async def main():
    async with open_studio() as studio:
        for name, screen in SCREENS.items():
            game = await studio.duel({"grid_size": 32, "seats": 4, "rounds_to_win": 1}, **screen)
            turns = await time_round(game)
            await game.page.close()
            gaps = [gap for own, _ in turns for gap in own]
            print(
                f"{name}: {len(gaps)} frames in {len(turns)} turns, "
                f"{1000 / statistics.mean(gaps):.1f} a second, "
                f"{sum(gap > 25 for gap in gaps) / len(gaps):.1%} late; "
                f"{sum(cost for _, cost in turns) / len(gaps):.1f} ms of CPU a frame, "
                f"{max(cost / len(own) for own, cost in turns):.1f} in the heaviest turn"
            )


if __name__ == "__main__":
    asyncio.run(main())
