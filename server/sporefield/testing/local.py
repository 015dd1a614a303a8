"""A match played in this process, with no server and a clock that the caller moves."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec

from sporefield.engine import Action, Budget, Game, Refused, View
from sporefield.engine.views import plain
from sporefield.room.catalog import complete_settings, register
from sporefield.room.ids import derive
from sporefield.room.machine import AiTurn, Change, RoomMachine, new_room
from sporefield.room.root import Room
from sporefield.room.state import Outcome, Person
from sporefield.room.tape import MatchRecord, Step, read_tape
from sporefield.testing.script import Input, Script

Events = list[dict[str, Any]]

_NODE = "local"
_START = 1_800_000_000_000


class LocalMatch:
    """A started match with a person in every seat. Seat `n` is the player `pn`, and `p0` is the host.

    `levels` puts seats on autoplay, and `options` is what each seat picked in the lobby. Methods that change
    the match return the new events that everyone gets, as plain data.
    """

    def __init__(
        self,
        game: Game,
        settings: Mapping[str, Any] | None = None,
        *,
        seed: int = 0,
        levels: Sequence[str | None] = (),
        options: Sequence[msgspec.Struct | Mapping[str, Any] | None] = (),
    ) -> None:
        register(game)
        self.game, self.now = game, _START
        self.changes: list[Change] = []
        """Every commit since the match began, its start included."""
        self.script = Script(settings or {}, seed, levels, plain(options))
        """All that has been done to the match, but for what was refused."""
        complete = complete_settings(game, settings or {})
        people = [Person(f"p{seat}", f"Player {seat + 1}") for seat in range(complete["seats"])]
        state = new_room("ACDEF", game, complete, people, now=self.now, secret=seed)
        state.extras.unattended = True
        self.machine = RoomMachine.open(state)
        for person in people:
            self.machine.set_presence(self.now, person.player, _NODE, True)
        for seat, level in enumerate(levels):
            self.machine.act(self.now, f"p{seat}", {"type": "autoplay", "level": level})
        for seat, picked in enumerate(self.script.options):
            if picked:
                self.machine.act(self.now, f"p{seat}", {"type": "room.options", "options": picked})
        self._keep(self.machine.room_step(self.now, Room.begin_match, derive(seed, "match")))

    @property
    def phase(self) -> list[str]:
        return self.machine.position.phase

    @property
    def deadline(self) -> int | None:
        return self.machine.position.deadline

    @property
    def waiting(self) -> list[int]:
        """The seats whose move it is, also where that is a secret. A view has what its viewer is told."""
        return self.machine.waiting

    @property
    def playing(self) -> list[int]:
        """The seats that have neither resigned nor been eliminated."""
        return self.machine.room.playing()

    @property
    def eliminated(self) -> list[int]:
        state = self.machine.state
        return [index for index, seat in enumerate(state.seats) if seat and state.is_eliminated(seat)]

    @property
    def outcome(self) -> Outcome | None:
        """None until the match has ended."""
        return self.machine.state.outcome

    def view(self, seat: int | None = None) -> View:
        """What that seat sees; with None, what a watcher sees."""
        return self.machine.sight(seat, self.now)

    def events(self, seat: int | None = None) -> Events:
        """Every event that the seat has got since the match began; with None, that a watcher has."""
        return [event for change in self.changes for event in events_of(change, seat)]

    def act(self, seat: int, action: Action | Mapping[str, Any]) -> Events:
        """A game's action or a room's, such as `{"type": "resign"}`. Raises `Refused`."""
        data = plain(action)
        return self._take(Input("act", (seat, data)), lambda: self.machine.act(self.now, f"p{seat}", data))

    def act_as_ai(self, seat: int, action: Action | Mapping[str, Any]) -> Events:
        """Make the move that a seat on autoplay owes. Raises `Refused`."""
        for turn in self.machine.ai_turns():
            if turn.seat == seat:
                return self.act_for_ai(turn, action)
        raise Refused(f"No AI owes a move for seat {seat}.")

    def wait(self, milliseconds: int) -> Events:
        """Let time pass, firing each deadline on the way."""
        self.now += milliseconds
        if milliseconds or self.machine.due <= self.now:
            self.script.inputs.append(Input("wait", (milliseconds,)))
        return self._expire()

    def set_online(self, seat: int, online: bool) -> Events:
        self.script.inputs.append(Input("set_online", (seat, online)))
        return self._keep(self.machine.set_presence(self.now, f"p{seat}", _NODE, online))

    def pause(self, milliseconds: int) -> Events:
        """As if the service had been down for that long."""
        self.now += milliseconds
        self.script.inputs.append(Input("pause", (milliseconds,)))
        return self._keep(self.machine.allow_for_downtime(self.machine.state.paused + milliseconds))

    def advance(self, budget: Budget | None = None) -> Events:
        """Let one AI move, after its phase's pause, or else run on to the next deadline."""
        turns, pause = self.machine.ai_turns(), self.machine.tree.phases[-1].ai_pause
        if turns and (self.deadline is None or self.now + pause < self.deadline):
            if pause:
                self.now += pause
                self.script.inputs.append(Input("wait", (pause,)))
            for turn in turns:
                choose = self.game.levels[turn.level].choose
                action = choose(self.view(turn.seat), self.machine.ai_seed(turn), budget or Budget(steps=100))
                if action is not None:
                    return self.act_for_ai(turn, action)
        if self.deadline is None:
            raise RuntimeError(f"nothing more will happen in {'/'.join(self.phase)} until a person acts")
        return self.wait(max(0, self.deadline - self.now))

    def act_for_ai(self, turn: AiTurn, action: Action | Mapping[str, Any]) -> Events:
        data = plain(action)
        given = Input("act_as_ai", (turn.seat, data))
        return self._take(given, lambda: self.machine.act_for_ai(self.now, turn, data))

    def play_out(self, budget: Budget | None = None, most_steps: int = 50_000) -> Outcome:
        for _ in range(most_steps):
            if self.outcome is not None:
                return self.outcome
            self.advance(budget)
        raise RuntimeError(f"the match has not ended after {most_steps} steps")

    def restore(self) -> None:
        """Rebuild the room from its snapshot, as another node would."""
        self.machine = RoomMachine.restore(self.machine.tree.snapshot)

    def recorded(self) -> tuple[MatchRecord, list[Step]]:
        """The first finished match, as it would be stored."""
        record = next(change.record for change in self.changes if change.record)
        steps = [change.taped.step for change in self.changes if change.taped][: record.steps]
        return record, read_tape(b"".join(steps), len(steps))

    def _take(self, given: Input, step: Callable[[], Change | None]) -> Events:
        self.script.inputs.append(given)
        try:
            change = step()
        except Refused:
            self.script.inputs.pop()
            raise
        return self._keep(change) + self._expire()

    def _expire(self) -> Events:
        events: Events = []
        while change := self.machine.expire(self.now):
            events += self._keep(change)
        return events

    def _keep(self, change: Change | None) -> Events:
        if change is None:
            return []
        self.changes.append(change)
        return events_of(change, None)


def events_of(change: Change, seat: int | None) -> Events:
    events: Events = msgspec.msgpack.decode(change.private_events.get(f"p{seat}", change.encoded_events))
    return events
