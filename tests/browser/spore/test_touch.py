"""The board on a phone."""

import pytest
from playwright.async_api import expect

from tests.browser.helpers import button, check_accessible


async def test_taps_and_a_swipe_make_a_move(duel):
    game = await duel(phone=True)
    await game.turns(((52,), (143,)))

    await game.tap(143)
    await expect(game.inspector).to_contain_text("cell, nutrient 2, 1 turn old")
    await game.tap(9)
    await game.swipe((await game.spot(51), await game.spot(53)))
    await game.says("Sacrificing 3 ")
    await button(game.page, "Seal move").tap()

    assert await game.answer() == {"place": 9, "sacrifice": [51, 52, 53]}


async def test_two_fingers_zoom_and_pan_a_big_board_and_choose_nothing(duel):
    game = await duel(phone=True, grid_size=32)
    middle = 16 * 32 + 16
    x, y = await game.spot(middle)
    cell_width = (await game.spot(middle + 1))[0] - x

    await game.swipe(((x - 20, y), (x - 60, y)), ((x + 20, y), (x + 60, y)))
    shift = 2 * 3 * cell_width
    await game.swipe(((x, y - 40), (x - shift, y - 40)), ((x, y + 40), (x - shift, y + 40)))
    await game.says("Choose an empty cell")
    await game.page.touchscreen.tap(x + 3 * cell_width, y)
    await game.press("Seal move")

    assert (await game.answer())["place"] == middle + 3


@pytest.mark.parametrize(("dark", "settings"), [(False, {}), (True, {"seats": 4, "grid_size": 32})])
async def test_the_board_and_its_controls_fit_without_scrolling(duel, dark, settings):
    game = await duel(phone=True, dark=dark, name="W" * 20, **settings)
    await game.tap(40)
    await game.says("Nutrient 3")

    for control in (game.board, *(button(game.page, name) for name in ("Seal move", "Pass", "Clear"))):
        await expect(control).to_be_in_viewport(ratio=1)
    assert (await button(game.page, "Seal move").bounding_box())["y"] > 740 * 2 / 3
    assert (await game.canvas.bounding_box())["height"] > 220
    assert await game.canvas.evaluate("(canvas) => canvas.width / canvas.clientWidth") == 2
    await check_accessible(game.page)

    await game.page.set_viewport_size({"width": 740, "height": 360})
    await game.press("Legend")
    await expect(game.page.get_by_role("dialog")).to_contain_text("Fallow")
    await check_accessible(game.page)
