"""Walking about. The only deadline is the next collision, event box or end of a timed steer."""

from typing import TYPE_CHECKING

import msgspec

from sporefield.engine import Action, Actor, Phase
from sporefield.games.slime.maps.layout import MapEvent
from sporefield.games.slime.motion import FOREVER, RADIUS
from sporefield.games.slime.story import Story
from sporefield.games.slime.walker import Walker
from sporefield.games.slime.wire import Steer, Triggered

if TYPE_CHECKING:
    from sporefield.games.slime.match import Adventure  # noqa: F401


class Contacts(msgspec.Struct):
    inside: list[tuple[int, str]]
    """Each seat and event box that it is in already, where the event must not fire again."""


class Exploration(Phase["Adventure", Contacts]):
    id = "exploration"
    actions = (Steer,)
    ai_pause = 60

    def initialize(self) -> None:
        self.state = Contacts([(walker.seat, event.id) for walker, event in self._contacts()])

    def apply_action(self, actor: Actor, action: Action) -> None:
        assert isinstance(action, Steer)
        self._advance()
        walker = next(walker for walker in self.parent.state.walkers if walker.seat == actor.seat)
        walker.stop()
        walker.dx, walker.dy, walker.mark = action.dx, action.dy, action.mark
        walker.at = walker.steered = self.now
        walker.until = self.now + action.duration if action.duration else None
        self._settle()

    def on_deadline(self) -> None:
        self._advance()
        self._settle()

    def on_seat_change(self, seat: int) -> None:
        self._advance()
        status = self.table.seat(seat)
        for walker in self.parent.state.walkers:
            # An AI times every steer and a person holds a key, so the other kind was left by the last hand.
            timed = walker.until is not None
            if walker.seat == seat and (not timed if status.ai else timed or not status.online):
                walker.stop()
        self._settle()

    def waiting_for(self) -> list[int]:
        return self.table.playing()

    def _advance(self) -> None:
        obstacles = self.parent.map.obstacles(self.parent.state.progress)
        for walker in self.parent.state.walkers:
            walker.advance(self.now, obstacles)

    def _contacts(self) -> list[tuple[Walker, MapEvent]]:
        events, leaders = self.parent.map.armed_events(self.parent.state.progress), self.parent.leaders()
        return [
            (walker, event)
            for walker in self.parent.state.walkers
            for event in events
            if walker.seat in leaders and event.box.grown(RADIUS).holds(walker.x, walker.y)
        ]

    def _settle(self) -> None:
        """Fire what has been entered, one at a time since each may arm or end others; then look ahead."""
        while entered := [(w, e) for w, e in self._contacts() if (w.seat, e.id) not in self.state.inside]:
            walker, event = entered[0]
            self.state.inside.append((walker.seat, event.id))
            self.emit(Triggered(event.id, walker.seat))
            story = Story(self.parent.state.progress, self.now)
            event.callback(story)
            self.parent.carry_out(story)
            if self.parent.child is not self:
                return
        self.initialize()
        # Again, for the velocities: a steer, an opened gate or a new map changes what blocks whom.
        self._advance()
        self._schedule()

    def _schedule(self) -> None:
        adventure, leaders = self.parent, self.parent.leaders()
        obstacles = adventure.map.obstacles(adventure.state.progress)
        triggers = [event.box.grown(RADIUS) for event in adventure.map.armed_events(adventure.state.progress)]
        changes = (
            walker.next_change(obstacles, triggers if walker.seat in leaders else ())
            for walker in adventure.state.walkers
            if walker.busy
        )
        soonest = min(changes, default=FOREVER)
        self.deadline = None if soonest == FOREVER else soonest
