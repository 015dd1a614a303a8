"""A seat's character on the map: a position at a time, and a velocity. Nothing is stored in between."""

from collections.abc import Iterator, Sequence

import msgspec

from sporefield.games.slime.motion import FOREVER, Box, Leg, Obstacles, leg_at, legs, next_change


class Walker(msgspec.Struct):
    seat: int
    x: float
    y: float
    at: int
    vx: float = 0
    vy: float = 0
    """Pixels a second."""
    dx: int = 0
    dy: int = 0
    """The direction held, also where a solid blocks it."""
    until: int | None = None
    """When a timed steer lets go."""
    steered: int = 0
    """When it was last steered; 0 if never."""
    mark: int = 0

    @property
    def busy(self) -> bool:
        return bool(self.dx or self.dy or self.until)

    def course(self, obstacles: Obstacles) -> Iterator[Leg]:
        return legs(self.x, self.y, self.dx, self.dy, self.at, obstacles)

    def advance(self, now: int, obstacles: Obstacles) -> None:
        if not self.busy:
            return
        time = min(now, self.until or now)
        leg = leg_at(self.course(obstacles), time)
        self.x, self.y = leg.position(time)
        self.at, self.vx, self.vy = now, leg.vx * 1000, leg.vy * 1000
        if time == self.until:
            self.stop()

    def stop(self) -> None:
        self.dx = self.dy = self.vx = self.vy = 0
        self.until = None

    def next_change(self, obstacles: Obstacles, triggers: Sequence[Box]) -> int:
        return min(self.until or FOREVER, next_change(self.course(obstacles), triggers))

    def delay(self, milliseconds: int) -> None:
        self.at += milliseconds
        if self.steered:
            self.steered += milliseconds
        if self.until:
            self.until += milliseconds
