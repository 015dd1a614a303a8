"""Each player's list of the rooms in which they have a seat.

Working out a room's lines means building its tree. So a node keeps the lines, and asks Redis only whether
each room still stands at the same commit. A commit does nothing for this list, whichever release makes it.
"""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec

from sporefield.engine.snapshot import UnreadableSnapshot
from sporefield.protocol import messages, requests
from sporefield.room.halted import restore_room
from sporefield.room.machine import RoomMachine
from sporefield.room.view import listing
from sporefield.service.clock import now_ms
from sporefield.service.limits import Limits
from sporefield.service.session import Fields, Session
from sporefield.service.watchdog import watchdog
from sporefield.site.feature import Feature, Routine, handles
from sporefield.site.rates import LOOKUPS
from sporefield.site.rooms.followers import PUSH_SECONDS, Followers
from sporefield.site.rooms.memberships import ENTERING_MS
from sporefield.store.client.store import Store
from sporefield.store.rooms import reads
from sporefield.store.site.room_sets import RoomSet, codes_of_players

KEEP_SECONDS = 60
"""Lines that nobody has asked for are dropped after one to two such times."""
BUILT_AT_ONCE = 20
"""Rooms, during which the node does nothing else."""


class _Line(NamedTuple):
    your_move: bool
    encoded: msgspec.Raw


class _Room(NamedTuple):
    head: str
    lines: Mapping[str, _Line]
    """By seated player."""


class OwnRooms(Feature):
    def __init__(self, store: Store, limits: Limits) -> None:
        self._store, self._limits = store, limits
        self._kept: dict[str, _Room] = {}
        self._asked_for: set[str] = set()
        self._followers = Followers[str]("my_rooms")

    @handles(requests.MyRooms, concurrent=True)
    async def my_rooms(self, session: Session, request: requests.MyRooms) -> Fields:
        self._limits.spend(LOOKUPS, session.player)
        return msgspec.structs.asdict(await self._list(session.player))

    @handles(requests.FollowMyRooms, concurrent=True)
    async def follow_my_rooms(self, session: Session, request: requests.FollowMyRooms) -> Fields:
        self._limits.spend(LOOKUPS, session.player)
        return await self._followers.add(session, session.player, self._list(session.player))

    @handles(requests.UnfollowMyRooms, concurrent=True)
    async def unfollow_my_rooms(self, session: Session, request: requests.UnfollowMyRooms) -> Fields:
        self._followers.remove(session)
        return {}

    def routines(self) -> Iterable[Routine]:
        return [
            Routine(PUSH_SECONDS, lambda: self._followers.push_changes(self._lists)),
            Routine(KEEP_SECONDS, self._drop_unused),
        ]

    def end_session(self, session: Session) -> None:
        self._followers.remove(session)

    async def _list(self, player: str) -> messages.MyRooms:
        noted, now = RoomSet.of_player(self._store, player), now_ms()
        codes = await noted.codes()
        rooms = await self._rooms(codes)
        await noted.prune([code for code, room in rooms.items() if not room.head], now - ENTERING_MS)
        return _list_of(player, codes, rooms)

    async def _lists(self, players: Iterable[str]) -> dict[str, messages.MyRooms]:
        noted = await codes_of_players(self._store, players)
        rooms = await self._rooms({code for codes in noted.values() for code in codes})
        return {player: _list_of(player, codes, rooms) for player, codes in noted.items()}

    async def _rooms(self, codes: Collection[str]) -> dict[str, _Room]:
        """As Redis has them now. Those of a lost shard are left out."""
        heads, rooms, changed = await reads.heads(self._store, codes), {}, []
        for code, head in heads.items():
            if (room := self._kept.get(code)) is not None and room.head == head:
                rooms[code] = room
            else:
                changed.append(code)
        for start in range(0, len(changed), BUILT_AT_ONCE):
            part = changed[start : start + BUILT_AT_ONCE]
            # A snapshot may be newer than its head here. That only has it read once more.
            for code, snapshot in zip(part, await reads.snapshots(self._store, part), strict=True):
                rooms[code] = self._kept[code] = _Room(heads[code], _lines_of(snapshot))
        self._asked_for.update(codes)
        return rooms

    async def _drop_unused(self) -> None:
        self._kept = {code: room for code, room in self._kept.items() if code in self._asked_for}
        self._asked_for = set()


def _list_of(player: str, codes: Iterable[str], rooms: Mapping[str, _Room]) -> messages.MyRooms:
    urgent, others = list[msgspec.Raw](), list[msgspec.Raw]()
    for code in codes:
        if (room := rooms.get(code)) is not None and (line := room.lines.get(player)) is not None:
            (urgent if line.your_move else others).append(line.encoded)
    return messages.MyRooms(urgent + others)


def _lines_of(snapshot: bytes | None) -> dict[str, _Line]:
    if snapshot:
        with suppress(UnreadableSnapshot), watchdog:  # Another node may be able to read it.
            machine = restore_room(snapshot)
            return {seat.player: _line(machine, index) for index, seat in machine.state.people()}
    return {}


def _line(machine: RoomMachine, index: int) -> _Line:
    room = machine.room
    own, others = room.state.seat(index), [seat for other, seat in room.state.people() if other != index]
    your_move = index in machine.waiting and not own.ai
    # A halted room has no deadline, and its game, which `has_clock` asks, may not be installed.
    deadline = machine.position.deadline if room.in_match else None
    fields = msgspec.structs.asdict(listing(room)) | {
        "your_move": your_move,
        "halted": room.state.extras.halt is not None,
        "playing": room.in_match and not room.state.is_out(own),
        "deadline": deadline if deadline is not None and room.has_clock else None,
        "claimable_at": room.claimable_at(index) if others else None,
        "rematch_offered": any(seat.rematch for seat in others),
    }
    return _Line(your_move, msgspec.Raw(messages.encode(fields)))
