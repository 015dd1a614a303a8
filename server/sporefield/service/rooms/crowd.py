"""Tells a room, in batches, who has come into and gone from its crowd on this node."""

import asyncio
from collections.abc import Callable

from sporefield.room import crowd
from sporefield.room.actions import Joined, Left
from sporefield.room.machine import Change, RoomMachine
from sporefield.room.state import MOST_MEMBERS, Person, RoomState
from sporefield.service import timers
from sporefield.service.rooms.audience import Audience

SHORTEST_WAIT_SECONDS = 0.25
WAIT_SECONDS_A_PERSON = 0.0015
"""Each report goes to everyone. So a larger room waits longer, and reports cost it no more a second."""
MOST_EVENTS = 64
"""In one report. So many changes are reported without waiting."""


class CrowdReporter:
    def __init__(self, audience: Audience, call_back: Callable[[], None]) -> None:
        """`call_back` must lead to a call of `report`."""
        self._audience, self._call_back = audience, call_back
        self._told: dict[str, Person] = {}
        """Those whose arrival the room has been told of, and not yet their departure."""
        self._proposed: dict[str, Person] | None = None
        self._left: set[str] = set()
        """Of those told, the ones who went by `leave`."""
        self._timer: asyncio.TimerHandle | None = None
        self._due = False

    @property
    def waiting(self) -> bool:
        return self._timer is not None

    def note_leaving(self, player: str) -> None:
        if player in self._told:
            self._left.add(player)

    def report(self, now: int, machine: RoomMachine) -> Change | None:
        """Someone may have come or gone. Reports it if that is due, and otherwise calls back later."""
        state, node, here = machine.state, self._audience.node, self._audience.players
        self._due |= self._proposed is not None  # It was not accepted.
        self._proposed = None
        size = len(here) - sum(player in here for player in state.members)
        # Without a member, this node would hear of no commit.
        unheard = size > 0 and not any(
            node in member.nodes for p, member in state.members.items() if p in here
        )
        if self._due or unheard or abs(size - len(self._told)) >= MOST_EVENTS or not state.crowded:
            return self._report(now, machine, unheard)
        if self._timer is None and (size or self._told):
            wait = max(SHORTEST_WAIT_SECONDS, state.watchers * WAIT_SECONDS_A_PERSON)
            self._timer = timers.call_later(wait, self._ring)
        return None

    def confirm(self) -> None:
        """Redis has accepted the last report."""
        if self._proposed is not None:
            self._told, self._proposed = self._proposed, None
            self._left &= self._told.keys()

    def _report(self, now: int, machine: RoomMachine, unheard: bool) -> Change | None:
        state, audience = machine.state, self._audience
        for player in state.kicked:
            audience.dismiss("kicked", player)
        outside = {p: tabs[0].person for p, tabs in audience.players.items() if p not in state.members}
        # The latest take the places of members who have gone, because they are likely to stay longest.
        places = min(len(outside), max(MOST_MEMBERS - len(state.members), int(unheard)))
        new_members = [outside.popitem()[1] for _ in range(places)]
        told, events = self._differences(state, new_members, outside)
        self._due = False
        if len(events) >= MOST_EVENTS:
            self._ring()
        if not events and not new_members and state.extras.crowd.get(audience.node, 0) == len(outside):
            self._told = told
            return None
        self._proposed = told
        return crowd.report(machine, now, audience.node, len(outside), new_members, events)

    def _differences(
        self, state: RoomState, new_members: list[Person], outside: dict[str, Person]
    ) -> tuple[dict[str, Person], list[Joined | Left]]:
        """Who the room will have been told of, and the events that tell it."""
        told = {
            p: person for p, person in self._told.items() if p not in state.members and p not in state.kicked
        }
        events: list[Joined | Left] = [
            Joined(person.player, person.name, None)
            for person in new_members
            if not told.pop(person.player, None)
        ]
        for player in [player for player in told if player not in outside][:MOST_EVENTS]:
            events.append(
                Left(player, told.pop(player).name, None, "left" if player in self._left else "away")
            )
        for player in [player for player in outside if player not in told][
            : max(0, MOST_EVENTS - len(events))
        ]:
            told[player] = outside[player]
            events.append(Joined(player, outside[player].name, None))
        return told, events

    def _ring(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer, self._due = None, True
        self._call_back()
