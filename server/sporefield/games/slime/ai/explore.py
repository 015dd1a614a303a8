"""The AI on a map: it leads the story when no person does, and otherwise keeps a leader company."""

from math import dist

import msgspec

from sporefield.games.slime.ai.route import Point, find_path, first_stride
from sporefield.games.slime.maps.layout import Quest, Scene, Thing
from sporefield.games.slime.motion import FOREVER, RADIUS, SPEED, Box, leg_at
from sporefield.games.slime.walker import Walker
from sporefield.games.slime.wire import Steer

WORTH_A_DETOUR = ("dewdrop", "plate")
GAP = 34
"""Pixels that each follower keeps behind the one before it."""
SLACK = 20
SHORTEST_WAIT = 150


class Surroundings(msgspec.Struct):
    scene: Scene
    things: list[Thing]
    quest: Quest | None
    actors: list[Walker]
    leaders: list[int]

    def solids(self, but: Thing | None = None) -> tuple[Box, ...]:
        return self.scene.walls + tuple(t.box for t in self.things if t.solid and t is not but)


def explore(around: Surroundings, seat: int, now: int) -> Steer | None:
    me = next(actor for actor in around.actors if actor.seat == seat)
    if seat in around.leaders:
        return None if me.busy else _lead(around, me)
    return _follow(around, me, now)


def _lead(around: Surroundings, me: Walker) -> Steer | None:
    here = me.x, me.y
    errands = [thing for thing in around.things if thing.kind in WORTH_A_DETOUR]
    quest = [thing for thing in around.things if around.quest and thing.id == around.quest.thing]
    # The key lies on the way to a dewdrop; any other quest moves the story on, and so comes last.
    errands += [thing for thing in quest if thing.kind == "key"]
    for things in (errands, quest):
        paths = [(find_path(here, t.box.centre, around.solids(but=t)), t) for t in things]
        if ways := [(path, thing) for path, thing in paths if path]:
            path, thing = min(ways, key=lambda way: len(way[0]))
            stride = first_stride(here, path, around.solids(but=thing))
            return stride and Steer(*stride)
    return None


def _follow(around: Surroundings, me: Walker, now: int) -> Steer | None:
    """Head for where the leader's course ends, so that nothing more is needed until it is steered."""
    leader = next(actor for actor in around.actors if actor.seat == around.leaders[0])
    if me.busy and me.steered >= leader.steered:
        return None
    solids = around.solids()
    obstacles = [solid.grown(RADIUS) for solid in solids]
    here, there = _position(me, now, obstacles), _position(leader, now, obstacles)
    goal = _position(leader, FOREVER - 1, obstacles)
    followers = [actor.seat for actor in around.actors if actor.seat not in around.leaders]
    gap = GAP * (1 + followers.index(me.seat))

    path = find_path(here, goal, solids)
    stride = path and first_stride(here, path, solids)
    if not path or not stride:
        return Steer(0, 0) if me.busy else None
    # Through a wall, the leader may be near and the way still long.
    way = dist(here, goal) if len(path) <= 3 + gap // GAP else max(dist(here, goal), len(path) * SLACK)
    if way < gap + SLACK:
        return Steer(0, 0) if me.busy else None
    head_start = round((dist(there, goal) + gap - way) / SPEED)
    if head_start >= SHORTEST_WAIT:
        return Steer(0, 0, head_start)
    return Steer(stride.dx, stride.dy, min(stride.duration, round((way - gap) / SPEED)))


def _position(walker: Walker, time: int, obstacles: list[Box]) -> Point:
    time = max(walker.at, min(time, walker.until or time))
    return leg_at(walker.course(obstacles), time).position(time)
