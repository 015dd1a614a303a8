"""The phases before and after a match."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec import Raw

from sporefield.engine import Action, Actor, Phase, Refused
from sporefield.engine.views import Fields
from sporefield.room import options, roster, served, versions
from sporefield.room.actions import (
    SEATING,
    AddAi,
    Configure,
    Configured,
    PickOptions,
    Rematch,
    RemoveAi,
    Sit,
    Stand,
    Start,
    ToLobby,
    Unseated,
)
from sporefield.room.catalog import complete_settings, read_level, shown_settings, stored_settings
from sporefield.room.state import Seat

if TYPE_CHECKING:
    from sporefield.room.root import Room

ARRIVAL_WAIT = 15_000
"""How long a quick match's room waits for both players before it closes."""


class Lobby(Phase["Room", None]):
    id = "lobby"
    actions = (*SEATING, Configure, Start, PickOptions)

    def initialize(self) -> None:
        if self.parent.state.paired:
            self.deadline = self.now + ARRIVAL_WAIT

    def on_deadline(self) -> None:
        self.parent.close()

    def apply_action(self, actor: Actor, action: Action) -> None:
        room = self.parent
        if room.state.paired:
            raise Refused("A quick match starts by itself, with the standard settings.")
        match action:
            case PickOptions():
                _pick_options(room, actor, action)
            case Configure():
                room.require_host(actor, "change the settings")
                self._configure(action.settings)
                room.clear_ready()
            case Start():
                room.require_host(actor, "start the match")
                if action.fit:
                    self._fit()
                for seat in _who_must_agree(room, actor):
                    if not (seat.online and seat.ready):
                        raise Refused(f"{seat.name} is {'not ready yet' if seat.online else 'offline'}.")
                room.begin_match()
            case _:
                _change_seating(room, actor, action)

    def _fit(self) -> None:
        room = self.parent
        seated = sum(seat is not None for seat in room.state.seats)
        try:
            self._configure({"seats": seated})
        except Refused:
            raise Refused(
                f"{room.game.title} cannot be played by {seated}. Invite someone or add an AI first."
            ) from None

    def _configure(self, changes: dict[str, Any]) -> None:
        room, state = self.parent, self.parent.state
        versions.renew_settings(state, room.game)
        former = shown_settings(state.game, state.settings)
        settings = complete_settings(room.game, former | changes)
        state.settings = stored_settings(room.game, settings)
        if changed := {name: value for name, value in settings.items() if former.get(name) != value}:
            self.emit(Configured(changed))
        seats, wanted = state.seats, state.settings["seats"]
        seats += [None] * (wanted - len(seats))

        def expendability(index: int) -> tuple[bool, bool, bool, int]:
            seat = seats[index]
            guest = seat and seat.person and not state.is_served(seat)
            return seat is None, not guest, not (seat and seat.player == state.host), index

        while len(seats) > wanted:
            seat = seats.pop(max(range(len(seats)), key=expendability))
            if seat and state.is_served(seat):
                roster.remove(room, seat.player, "kicked")
            elif seat and seat.person:
                self.emit(Unseated(seat.player, seat.name))
                if not seat.online and seat.player != state.host:
                    roster.remove(room, seat.player, "away")


class Finished(Phase["Room", Fields]):
    """Its state is the match's last public view."""

    id = "finished"
    actions = (*SEATING, Rematch, ToLobby, PickOptions)

    def initialize(self, last_view: Fields) -> None:
        self.state = last_view

    def view(self) -> dict[str, Raw]:
        return {name: Raw(value) for name, value in self.state.items()}

    def apply_action(self, actor: Actor, action: Action) -> None:
        room = self.parent
        match action:
            case Rematch(rematch=False):
                room.require_seat(actor).rematch = False
            case Rematch():
                room.require_seat(actor).rematch = True
                if all(seat.rematch and seat.online for seat in _who_must_agree(room, actor)):
                    room.begin_match()
            case PickOptions():
                _pick_options(room, actor, action)
            case ToLobby():
                room.require_host(actor, "go back to the settings")
                room.state.outcome, room.state.extras.eliminated = None, []
                versions.renew_settings(room.state, room.game)
                for _, seat in room.state.people():
                    seat.resigned = False
                room.state.withdraw_rematches()
                room.clear_ready()
                room.set_child(Lobby)
            case _:
                _change_seating(room, actor, action)
                room.state.withdraw_rematches()


def _who_must_agree(room: Room, actor: Actor) -> list[Seat]:
    """To a match, which levels and served bots always do. Raises `Refused` if there cannot be one."""
    state = room.state
    if state.free_seat() is not None:
        raise Refused("A seat is still free. Invite someone or add an AI first.")
    served.require_online(state)
    for seat in state.seats:
        if seat and seat.ai:  # A newer version of the game may lack the level.
            read_level(room.game, seat.ai)
    return [seat for index, seat in state.people() if index != actor.seat and not state.is_served(seat)]


def _pick_options(room: Room, actor: Actor, action: PickOptions) -> None:
    state = room.state
    if action.seat is None or action.seat == actor.seat:
        seat: Seat | None = room.require_seat(actor)
    else:
        room.require_host(actor, "pick for an AI")
        seat = state.seats[action.seat] if action.seat < len(state.seats) else None
        if seat and seat.person and not state.is_served(seat):
            raise Refused(f"{seat.name} picks their own options.", "forbidden")
    if seat is None:
        raise Refused("No AI sits in that seat.")
    options.pick(state, room.game, seat, action.options)


def _change_seating(room: Room, actor: Actor, action: Action) -> None:
    state = room.state
    if state.extras.reserved:
        raise Refused("The seats of this room are reserved, and cannot be changed.", "forbidden")
    match action:
        case Sit():
            if action.seat is None and state.seat_of(actor.player) is not None:
                raise Refused("You already have a seat.")
            roster.take_seat(state, actor.player, action.seat)
        case Stand():
            room.require_seat(actor)
            state.seats[actor.seat] = None
        case AddAi():
            room.require_host(actor, "add an AI")
            level, index = read_level(room.game, action.level), state.free_seat()
            if index is None:
                raise Refused("Every seat is taken.", "room_full")
            roster.seat_ai(state, index, level)
        case RemoveAi():
            room.require_host(actor, "remove an AI")
            seat = state.seats[action.seat] if action.seat < len(state.seats) else None
            if seat is not None and state.is_served(seat):
                roster.remove(room, seat.player, "kicked")
            elif seat is None or seat.person:
                raise Refused("No AI sits in that seat.")
            state.seats[action.seat] = None
