"""The root phase of every room, and the table that its game is played at."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import msgspec

from sporefield.engine import Action, Actor, Game, Phase, Refused, SeatStatus
from sporefield.engine.views import public_fields
from sporefield.engine.vocabulary import NO_SEAT
from sporefield.room import claims, cover, idle, options, reserved, result, roster, served, versions
from sporefield.room.actions import (
    ANY_TIME,
    Autoplay,
    Chat,
    Claim,
    Kick,
    MatchEnd,
    MatchStart,
    Ready,
    Replace,
    Resign,
    Resigned,
    Said,
)
from sporefield.room.catalog import find_game, read_level, read_settings
from sporefield.room.ids import derive, derive_id, shard_of
from sporefield.room.phases import Finished, Lobby
from sporefield.room.state import Entrant, Recording, RoomState, Seat
from sporefield.room.status import StatusOfSeat
from sporefield.room.tape import MAX_STEPS, MatchRecord, Status, Step, Taped
from sporefield.room.text import clean_chat

DESERTED_WAIT = 2 * 3600 * 1000
"""How long a room with nobody online and no match running is kept, at most."""


class StepResult(msgspec.Struct, frozen=True, gc=False):
    """What a step did beyond changing the tree."""

    room_changed: bool
    """False for most moves: members, presence and the room's own part of the view are then as they were."""
    taped: Taped | None
    record: MatchRecord | None
    """The match that the step ended."""
    decoys: int = 0
    """Empty updates that must go before the step's own: see `room/cover.py`."""


class _OpenStep(msgspec.Struct):
    """What the game and the roster have asked of the room so far in the step that is being taken."""

    room_changed: bool
    taped: Taped | None = None
    ending: result.Ending | None = None
    departed: tuple[int, ...] = ()
    by_deadline: bool = False


class Room(Phase[None, RoomState]):
    id = "room"
    child_phases = (Lobby, Finished)
    actions = ANY_TIME

    _step: _OpenStep
    _clock_of_match = 0, False

    def initialize(self, state: RoomState) -> None:
        self.state = state
        self.set_child(Lobby)

    @cached_property
    def game(self) -> Game:
        return versions.game_of(self.state)

    @property
    def version(self) -> int:
        """That of the match on show."""
        return (versions.version_played(self.state, self.game) if self.state.outcome else self.game).version

    @property
    def waits_in_secret(self) -> bool:
        return self.game.has_secret_waiting and self._tree.waits_in_secret

    def shown_options(self, seat: Seat) -> dict[str, Any] | None:
        return options.shown_options(self.state, self.game, seat)

    def declared_children(self) -> tuple[type[Phase[Any, Any]], ...]:
        return (*self.child_phases, self.game.match)

    @property
    def in_match(self) -> bool:
        return self.state.recording is not None

    @property
    def rated(self) -> bool:
        return self.state.paired and not self.game.cooperative

    @property
    def has_clock(self) -> bool:
        """Of the running match. It is worked out once, because every step asks."""
        match = self.state.matches
        if self._clock_of_match[0] != match:
            self._clock_of_match = match, self.game.has_clock(read_settings(self.game, self.state.settings))
        return self._clock_of_match[1]

    def take_step(
        self, change: Callable[..., object], args: Sequence[object], room_changed: bool
    ) -> StepResult:
        """Call `change(*args)`, and draw its consequences once no phase is in the middle of it."""
        self._step = step = _OpenStep(room_changed)
        state = self.state
        if state.extras.awaited_since and min(claims.idle_times(state, self.game).values()) <= self.now:
            step.room_changed = True  # The step may end that, which the view has to show.
        change(*args)
        if step.room_changed and self._starts_by_itself():
            self.begin_match()
        by_departure = result.by_resignation(state, self.game, self.playing()) if step.departed else None
        ending, record = step.ending or by_departure, None
        if ending is not None and self.in_match:
            aborted = any(not state.seat(seat).acts for seat in step.departed)
            record = self._end_match(result.record_of(state, self.game, self.now, ending, aborted))
        if step.room_changed and not state.closed:
            self._follow_roster()
        decoys = 0
        if self.game.has_secret_waiting or state.extras.cover:
            decoys = cover.follow(state, self.game, self._tree, self.playing())
            self._set_clock()
        if self._times_turns:
            waiting = None if self.waits_in_secret else self._tree.waiting_for(self.playing())
            idle.follow_turns(state, waiting, self.now)
            self._set_clock()
        return StepResult(step.room_changed, step.taped, record, decoys)

    # What a game may ask of its table.

    def seat(self, seat: int) -> SeatStatus:
        return StatusOfSeat(self.state, self.game, seat)

    def playing(self) -> list[int]:
        out = self.state.extras.eliminated
        return [
            i for i, seat in enumerate(self.state.seats) if seat and not (seat.resigned or seat.player in out)
        ]

    def eliminate(self, seat: int) -> None:
        taken = self.state.seat(seat)
        if not self.state.is_out(taken):
            self.state.extras.eliminated.append(taken.player)
            self._step.room_changed = True

    def resign(self, seat: int) -> None:
        self.depart(seat, "time" if self._step.by_deadline else "resigned")

    def clear_ready(self) -> None:
        for seat in self.state.seats:
            if seat and seat.person and seat.ready:
                seat.ready, self._step.room_changed = False, True

    def finish(
        self,
        winners: Sequence[int],
        reason: str,
        places: Sequence[int] | None = None,
        scores: Sequence[float] | None = None,
    ) -> None:
        self._step.ending = result.checked_ending(len(self.state.seats), winners, reason, places, scores)

    # Actions.

    def actor(self, player: str) -> Actor:
        seat = self.state.seat_of(player)
        if player not in self.state.members:
            roster.check_welcome(self.state, player)
            raise Refused("You are not in this room. Join it first.", "forbidden")
        return Actor(player, NO_SEAT if seat is None else seat)

    def require_host(self, actor: Actor, deed: str) -> None:
        if self.state.extras.reserved:
            raise Refused(f"The site has set this room up, so nobody in it can {deed}.", "forbidden")
        if actor.player != self.state.host:
            raise Refused(f"Only the host can {deed}.", "forbidden")

    def require_seat(self, actor: Actor) -> Seat:
        if actor.seat == NO_SEAT:
            raise Refused("You are watching. Only a seated player can do that.", "forbidden")
        return self.state.seat(actor.seat)

    def require_contestant(self, actor: Actor) -> Seat:
        seat = self.require_seat(actor)
        if self.state.recording is None:
            raise Refused("No match is being played.")
        if seat.resigned:
            raise Refused("You have resigned from this match.")
        if seat.player in self.state.extras.eliminated:
            raise Refused("You are out of this match.")
        return seat

    def play(self, actor: Actor, action: Action) -> None:
        """One of the game's own actions, whether a person or an AI chose it."""
        self.require_contestant(actor).acts += 1
        if self.waits_in_secret:
            cover.count_update(self.state, actor.seat)
        else:
            self.state.extras.awaited_since.pop(actor.seat, None)
        self.tape(actor.seat, action)
        self._tree.dispatch(actor, action)

    def apply_action(self, actor: Actor, action: Action) -> None:
        match action:
            case Ready():
                seat = self.require_seat(actor)
                if seat.ready != action.ready:
                    seat.ready = action.ready
                    self.announce(actor.seat)
            case Chat():
                member = self.state.members[actor.player]
                speaker = None if actor.seat == NO_SEAT else actor.seat
                self.emit(
                    Said(actor.player, member.name, clean_chat(action.text), self.now, speaker, member.bot)
                )
            case Kick():
                self.require_host(actor, "remove a player")
                roster.kick(self, action.player)
            case Resign():
                self.require_contestant(actor)
                self.resign(actor.seat)
                self.announce(actor.seat)
            case Autoplay():
                self.require_seat(actor)
                self._hand_to_ai(actor.seat, action.level, stand_in=False)
            case Claim():
                self._require_absent(actor, action.seat)
                self.depart(action.seat, "claimed")
                self.announce(action.seat)
            case Replace():
                self._require_absent(actor, action.seat)
                self._hand_to_ai(action.seat, action.level, stand_in=True)

    def claimable_at(self, index: int) -> int | None:
        return claims.claimable_at(self.state, self.game, index, self.now) if self._allows_claims else None

    @property
    def _allows_claims(self) -> bool:
        return self.in_match and not self.has_clock

    @property
    def _times_turns(self) -> bool:
        return self._allows_claims and not self.state.extras.unattended

    def shielded_from_watchers(self) -> list[str]:
        """The players of a running rated match, whom no watcher may advise."""
        return [seat.player for _, seat in self.state.people()] if self.in_match and self.rated else []

    def _require_absent(self, actor: Actor, index: int) -> None:
        # Someone who was eliminated may be the only one left to wait for the result.
        if not (self.in_match and self.state.is_eliminated(self.require_seat(actor))):
            self.require_contestant(actor)
        if index >= len(self.state.seats) or index == actor.seat:
            raise Refused("That is not another player's seat.")
        claims.require_claimable(self.state.seat(index), self.claimable_at(index), self.now)

    def _hand_to_ai(self, index: int, level: str | None, stand_in: bool) -> None:
        if self.rated and level is not None:
            raise Refused("An AI cannot play in a rated match.")
        seat = self.state.seat(index)
        seat.ai, seat.stand_in = None if level is None else read_level(self.game, level), stand_in
        self.announce(index)

    # The course of a match.

    def begin_match(self, seed: int | None = None, game: Game | None = None) -> None:
        """A replay gives the seed and the version of the game."""
        state = self.state
        self.game = game or self.game
        versions.renew_settings(state, self.game)
        state.extras.version, state.extras.eliminated = self.game.version, []
        state.matches += 1
        seats = [self.state.seat(index) for index in range(len(state.seats))]
        for seat in seats:
            seat.resigned = seat.rematch = False
            seat.acts = 0
            seat.away_since = None if seat.online else self.now
        self.clear_ready()
        state.outcome = None
        state.recording = Recording(
            derive_id(shard_of(state.code), state.secret, "replay", state.matches),
            derive(state.secret, "match", state.matches) if seed is None else seed,
            self.now,
            [Entrant(s.player, s.name, s.person, s.bot, s.ai, s.online) for s in seats],
        )
        self._tree.reseed(state.recording.seed)
        self.emit(MatchStart())
        self.set_child(self.game.match, read_settings(self.game, state.settings))

    def set_online(self, index: int, online: bool) -> None:
        seat = self.state.seat(index)
        seat.online, seat.away_since = online, None if online else self.now
        self.state.extras.awaited_since.pop(index, None)
        if not online and not self.in_match:
            seat.ready = seat.rematch = False
        if online and seat.stand_in:
            seat.ai, seat.stand_in = None, False
        self.announce(index)

    def abandon(self, index: int) -> None:
        """The seat's player has left the room in mid-match."""
        seat = self.state.seat(index)
        seat.left, seat.online, seat.ai = True, False, None
        self.depart(index, "left")
        self.announce(index)

    def depart(self, index: int, how: str) -> None:
        seat, step = self.state.seat(index), self._step
        if not self.state.is_out(seat):
            seat.resigned, self.state.extras.departures[index] = True, how
            step.departed, step.room_changed = (*step.departed, index), True
            self.emit(Resigned(index))

    def announce(self, index: int) -> None:
        """Tell the game that a seat's status has changed."""
        if self.in_match:
            seat = self.state.seat(index)
            status = Status(seat.ai, seat.online, seat.ready, seat.resigned)
            self.tape(index, status=status, departure=self.state.extras.departures.get(index))
            self._tree.announce_seat(index)

    def tape(
        self,
        seat: int | None = None,
        action: Action | None = None,
        status: Status | None = None,
        pause: int | None = None,
        departure: str | None = None,
    ) -> None:
        self._step.by_deadline = seat is None and pause is None
        if (recording := self.state.recording) is not None:
            recording.steps += 1
            if recording.steps <= MAX_STEPS:
                step = Step(self.now - recording.started, seat, action, status, pause, departure)
                self._step.taped = Taped(recording.replay, step.encode())

    def close(self) -> None:
        self.state.closed = self._step.room_changed = True

    def _follow_roster(self) -> None:
        """Find a host, and set the room's own clock."""
        state = self.state
        state.forget_the_unseated()
        roster.pass_on_host(self)
        while not state.extras.reserved and (heir := idle.follow_host(state, self.now)):
            roster.make_host(self, heir)
        self._set_clock()

    def _starts_by_itself(self) -> bool:
        state = self.state
        if state.closed or self.in_match:
            return False
        if state.extras.reserved:
            return not state.matches and reserved.have_all_come(state, self.now)
        return state.paired and all(seat and seat.online for seat in state.seats)

    def _end_match(self, record: MatchRecord) -> MatchRecord:
        state = self.state
        last_view = public_fields(self._tree.phases[1:])
        state.outcome = outcome = result.outcome_of(record)
        state.extras.departures, state.extras.awaited_since = {}, {}
        state.recording, state.paired, self._step.room_changed = None, False, True
        state.seats = [None if seat is None or seat.left else seat for seat in state.seats]
        for _, seat in state.people():
            if seat.stand_in:
                seat.ai, seat.stand_in = None, False
        self.clear_ready()
        self.emit(MatchEnd(outcome.winner, outcome.winners, outcome.reason))
        self.set_child(Finished, last_view)
        self.game = find_game(state.game)
        return record

    # The room's own clock.

    @property
    def deserted(self) -> bool:
        """The host has been away or idle for too long, and nobody is there to take over."""
        return self.state.is_deserted(self.now)

    def _set_clock(self) -> None:
        waits = [self.state.host_until, *claims.idle_times(self.state, self.game).values()]
        coming = (at for at in waits if at is not None and at > self.now)
        decoys = (max(at, self.now) for at in self._decoy_times().values())
        self.deadline = min([self._expiry(), *coming, *decoys, *served.stand_in_times(self).values()])

    def _decoy_times(self) -> dict[int, int]:
        if self.state.extras.cover is None:
            return {}
        return cover.decoy_times(self.state, self._tree.waiting_for(self.playing()))

    def _expiry(self) -> int:
        idle = self.state.patience.idle
        return self.state.active_at + (
            min(idle, DESERTED_WAIT) if self.deserted and not self.in_match else idle
        )

    def on_deadline(self) -> None:
        self._step.room_changed = True
        if self.now >= self._expiry():
            self.close()
        elif absent := [index for index, at in served.stand_in_times(self).items() if at <= self.now]:
            # A step can tape the status of one seat, so the next gets a deadline of its own.
            self._hand_to_ai(absent[0], next(iter(self.game.levels)), stand_in=True)
        elif quiet := [index for index, at in self._decoy_times().items() if at <= self.now]:
            cover.count_update(self.state, quiet[0])

    def on_pause(self, milliseconds: int) -> None:
        state = self.state
        state.active_at += milliseconds
        if state.host_away_since is not None:
            state.host_away_since += milliseconds
        idle.pause(state, milliseconds)
        cover.pause(state, milliseconds)
        for seat in state.seats:
            if seat and seat.away_since is not None:
                seat.away_since += milliseconds
