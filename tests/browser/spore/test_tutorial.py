import pytest
from playwright.async_api import expect

from tests.browser.helpers import button, check_accessible, heading, in_match
from tests.browser.spore.field import Field

# The title, the board's size, a move that misses the point (if one can), and one that takes it.
LESSONS = [
    ("Spreading", 7, None, (24,)),
    ("Conflicts", 7, (42,), (17,)),
    ("Sacrifice", 7, (24,), (24, 0)),
    ("Surge", 8, (45, 0, 1), (45, 0, 1, 2, 8, 9, 10)),
    ("Domination", 7, (6,), (38,)),
]


async def test_each_lesson_judges_the_learners_own_move(browse):
    page = await browse(reduced_motion="reduce")
    await page.goto("/learn")
    for title, size, wrong, right in LESSONS:
        field = Field(page, size)
        await expect(heading(page, title)).to_be_visible()
        if wrong:
            await field.play(*wrong)
            await field.says(f"{title}: not quite")
            await field.press("Try again")
        await field.play(*right)
        await field.says(f"{title}: well done")
        await field.press("Play the AI" if title == "Domination" else "Next lesson")
    await in_match(page)


@pytest.mark.parametrize("phone", [False, True])
async def test_show_me_solves_every_lesson(browse, phone):
    page = await browse(phone=phone, dark=phone)
    await page.goto("/learn")
    for title, size, *_ in LESSONS:
        field = Field(page, size)
        await field.press("Show me")
        await expect(button(page, "Seal move")).to_be_in_viewport(ratio=1)
        await field.press("Seal move")
        await expect(field.spoken).to_contain_text(f"{title}: well done")
        if title != "Domination":
            await field.press("Next lesson")
    await check_accessible(page)
