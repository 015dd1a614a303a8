"""Playing Slime through a page, while a watcher's client says where everyone is."""

import contextlib
from collections import deque
from itertools import product

from sporefield.client import Client
from sporefield.games.slime.motion import FOREVER, RADIUS, legs
from tests.browser.helpers import room_code
from tests.games.slime.playing import solids, thing_box

ARROWS = {(-1, 0): "ArrowLeft", (1, 0): "ArrowRight", (0, -1): "ArrowUp", (0, 1): "ArrowDown"}
DIRECTIONS = sorted(set(product((-1, 0, 1), repeat=2)) - {(0, 0)}, key=lambda d: (abs(d[0] * d[1]), d))


@contextlib.asynccontextmanager
async def watching(site, page):
    async with Client(site.ws_url) as client:
        yield await client.join(room_code(page), watch=True)


def seen(room):
    return room.view["match"]


def actor(room, seat=0):
    return seen(room)["actors"][seat]


async def holds(room, dx, dy):
    await room.wait_for(lambda room: (actor(room)["dx"], actor(room)["dy"]) == (dx, dy))


async def drawn_at(page):
    """Where the page draws the character that its camera follows."""
    focus = await page.locator(".slime canvas[data-focus]").get_attribute("data-focus")
    return tuple(map(float, focus.split()))


def next_direction(view, name):
    """The first of the fewest wall-to-wall holds that cross the thing, so that no timing matters."""
    obstacles = [solid.grown(RADIUS) for solid in solids(view)]
    goal = thing_box(view, name).grown(RADIUS + 1)
    start = view["actors"][0]["x"], view["actors"][0]["y"]
    queue, reached = deque([(start, None)]), {start}
    while queue:
        place, first = queue.popleft()
        for direction in DIRECTIONS:
            course = list(legs(*place, *direction, 0, obstacles))
            if any(leg.entry(goal) <= min(leg.end, FOREVER - 1) for leg in course):
                return first or direction
            if (end := course[-1][:2]) not in reached:
                reached.add(end)
                queue.append((end, first or direction))
    raise AssertionError(f"no way to {name}")


async def walk_to(page, room, name):
    """With the arrow keys, until that thing is gone or has started a fight."""

    def arrived(room):
        return seen(room)["fight"] or all(thing["id"] != name for thing in seen(room)["things"])

    while not arrived(room):
        dx, dy = next_direction(seen(room), name)
        keys = [ARROWS[axis] for axis in ((dx, 0), (0, dy)) if any(axis)]
        for key in keys:
            await page.keyboard.down(key)
        await room.wait_for(
            lambda room, held=(dx, dy, 0, 0): (
                arrived(room) or tuple(actor(room)[field] for field in ("dx", "dy", "vx", "vy")) == held
            )
        )
        for key in keys:
            await page.keyboard.up(key)
        await holds(room, 0, 0)
