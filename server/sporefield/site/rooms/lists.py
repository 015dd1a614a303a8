"""The list of public rooms. A node keeps its first page, encoded, until a commit says that it has changed."""

import asyncio
import time
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from sporefield.protocol import messages, requests
from sporefield.room.catalog import find_offered, game_ids, known_game_ids
from sporefield.service.limits import Limits
from sporefield.service.session import Fields, Session
from sporefield.site.feature import Feature, Routine, handles
from sporefield.site.rates import LOOKUPS
from sporefield.site.rooms.followers import PUSH_SECONDS, Followers
from sporefield.store.client.store import Store
from sporefield.store.rooms import reads
from sporefield.store.site.notices import ListChanged, Notice
from sporefield.store.site.room_list import rooms_of_game

PAGE = 50
KEEP_SECONDS = 1.0
"""A change comes without a notice from an older release's node, or while the subscription is broken."""


class _Kept(NamedTuple):
    until: float
    page: asyncio.Task[messages.Rooms]
    """All who ask while it is being read share that read."""


class _Line(msgspec.Struct):
    game: str


_read_line = msgspec.msgpack.Decoder(_Line).decode


class RoomLists(Feature):
    def __init__(self, store: Store, limits: Limits) -> None:
        self._store, self._limits = store, limits
        self._kept: dict[str | None, _Kept] = {}
        """By game, with None for all games."""
        self._followers = Followers[str | None]("rooms")

    @handles(requests.Rooms)
    async def rooms(self, session: Session, request: requests.Rooms) -> Fields:
        game = self._admit(session, request.game)
        page = await (self._first_page(game) if request.after is None else self._read(game, request.after))
        return msgspec.structs.asdict(page)

    @handles(requests.FollowRooms, concurrent=True)
    async def follow_rooms(self, session: Session, request: requests.FollowRooms) -> Fields:
        game = self._admit(session, request.game)
        return await self._followers.add(session, game, self._first_page(game))

    @handles(requests.UnfollowRooms, concurrent=True)
    async def unfollow_rooms(self, session: Session, request: requests.UnfollowRooms) -> Fields:
        self._followers.remove(session)
        return {}

    def routines(self) -> Iterable[Routine]:
        return [Routine(PUSH_SECONDS, lambda: self._followers.push_changes(self._first_pages))]

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, ListChanged):
            self._kept.clear()

    def end_session(self, session: Session) -> None:
        self._followers.remove(session)

    def _admit(self, session: Session, game: str | None) -> str | None:
        """Counts the request, and returns the id of the game that it names."""
        self._limits.spend(LOOKUPS, session.player)
        if session.wrote:  # It must see its own change, even if the notice of that is late.
            session.wrote = False
            self._kept.clear()
        return None if game is None else find_offered(game).id

    async def _first_pages(self, games: Iterable[str | None]) -> dict[str | None, messages.Rooms]:
        return {game: await self._first_page(game) for game in games}

    def _first_page(self, game: str | None) -> asyncio.Task[messages.Rooms]:
        kept, now = self._kept.get(game), time.monotonic()
        if kept is None or now >= kept.until or (kept.page.done() and kept.page.exception()):
            kept = self._kept[game] = _Kept(now + KEEP_SECONDS, asyncio.create_task(self._read(game, None)))
        return kept.page

    async def _read(self, game: str | None, after: str | None) -> messages.Rooms:
        if game is None:
            listed, cursor = await reads.listed_rooms(self._store, after, PAGE)
            if withdrawn := {*known_game_ids()} - {*game_ids()}:
                listed = [line for line in listed if _read_line(line).game not in withdrawn]
        else:
            listed, cursor = await rooms_of_game(self._store, game, after, PAGE)
        return messages.Rooms(msgspec.Raw(messages.encode([msgspec.Raw(line) for line in listed])), cursor)
