"""Quick match, for the connections that wait on this node.

Redis makes the pairings, each of as many players as the game seats. The node of each player then opens
their room, which a receipt makes happen once, and tells its own connections. So none needs another node to
survive, nor any notice to arrive.
"""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from random import SystemRandom

from sporefield.engine import Refused
from sporefield.protocol.messages import Matched, SearchStopped, encode
from sporefield.room.catalog import complete_settings, find_game, game_ids
from sporefield.room.ids import (
    PRIVATE_CODE,
    new_id,
    shard_of,
)
from sporefield.room.state import Person
from sporefield.service.clock import now_ms
from sporefield.service.rooms.jobs import Current, ReadJob
from sporefield.service.rooms.registry import Rooms
from sporefield.service.session import Session
from sporefield.service.tasks import Tasks
from sporefield.site.feature import Feature, Routine
from sporefield.site.rooms.memberships import Memberships
from sporefield.store.client.store import Store
from sporefield.store.errors import StoreError
from sporefield.store.rooms import receipts
from sporefield.store.site import notices, players, queues
from sporefield.store.site.notices import Notice, QueueChanged, SearchChanged
from sporefield.store.site.queues import StopReason

VOUCH_SECONDS = 0.25

_random = SystemRandom()


@dataclass(eq=False)
class _Ticket:
    """One player's wait for one game, in however many tabs."""

    player: str
    sessions: set[Session] = field(default_factory=set)
    over: str = ""
    """The room of their last pairing, once that is known to be finished with."""
    queued: bool = False
    """Redis has had it in the queue, so a pairing found now was made for this wait."""
    paired: bool = False
    """A pairing is being looked into."""


@dataclass(eq=False)
class _Queue:
    game: str
    seats: int
    tickets: dict[str, _Ticket] = field(default_factory=dict)
    gone: set[str] = field(default_factory=set)
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Exchanges go one at a time, so that a withdrawal is never overtaken by an older word for the player."""
    soon: bool = False


class Matchmaker(Feature):
    def __init__(self, store: Store, rooms: Rooms, memberships: Memberships, tasks: Tasks) -> None:
        self._store, self._rooms, self._memberships, self._tasks = store, rooms, memberships, tasks
        self._queues: dict[str, _Queue] = {}
        self._waiting: dict[Session, _Queue] = {}

    def routines(self) -> Iterable[Routine]:
        return [Routine(VOUCH_SECONDS, self._vouch)]

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, QueueChanged) and (queue := self._queues.get(notice.game)) is not None:
            self._exchange_soon(queue)

    def end_session(self, session: Session) -> None:
        self._depart(session)

    def enter(self, session: Session, game: str, seats: int) -> None:
        """A connection waits for one game at a time."""
        queue = self._queues.setdefault(game, _Queue(game, seats))
        if session.closed or self._waiting.get(session) is queue:
            return
        self._depart(session)
        self._waiting[session] = queue
        queue.tickets.setdefault(session.player, _Ticket(session.player)).sessions.add(session)
        self._exchange_soon(queue)

    async def cancel(self, session: Session) -> None:
        if (queue := self._withdraw(session)) is not None:
            await self._exchange(queue)

    async def cancel_everywhere(self, session: Session) -> None:
        self._depart(session)
        await self._stop(session.player, "cancelled")

    async def _stop(self, player: str, reason: StopReason, spare: str | None = None) -> None:
        """End the player's search in every tab and on every node, for every game but `spare`."""
        games = [game for game in game_ids() if game != spare]
        for queue in self._queues.values():
            if queue.game != spare and (ticket := queue.tickets.get(player)):
                self._dismiss(queue, ticket, encode(SearchStopped(queue.game, reason)))
        if await queues.stop(self._store, player, games, reason):
            await notices.announce(self._store, SearchChanged(player))

    def match_started(self, people: Iterable[str]) -> None:
        """These people now play each other, and a pairing would pull one of them away from the rest."""
        for player in people:
            self._tasks.spawn(self._stop_for_match(player))

    async def _stop_for_match(self, player: str, spare: str | None = None) -> None:
        with suppress(StoreError):
            await self._stop(player, "match", spare)

    def _dismiss(self, queue: _Queue, ticket: _Ticket, message: bytes) -> None:
        for session in list(ticket.sessions):
            session.send(message)
            self._withdraw(session)
        self._exchange_soon(queue)

    def _withdraw(self, session: Session) -> _Queue | None:
        queue = self._waiting.pop(session, None)
        if queue is not None:
            ticket = queue.tickets[session.player]
            ticket.sessions.remove(session)
            if not ticket.sessions:
                del queue.tickets[session.player]
                queue.gone.add(session.player)
        return queue

    def _depart(self, session: Session) -> None:
        if (queue := self._withdraw(session)) is not None:
            self._exchange_soon(queue)

    async def _vouch(self) -> None:
        for queue in self._queues.values():
            self._exchange_soon(queue)

    def _exchange_soon(self, queue: _Queue) -> None:
        if not queue.soon and (queue.tickets or queue.gone):
            queue.soon = True
            self._tasks.spawn(self._exchange(queue))

    async def _exchange(self, queue: _Queue) -> None:
        async with queue.turn:
            queue.soon = False
            tickets = [ticket for ticket in queue.tickets.values() if not ticket.paired]
            gone, queue.gone = list(queue.gone), set()
            if not tickets and not gone:
                return
            # Long codes, so that no other room can be expected to have one.
            codes = [new_id(_random, PRIVATE_CODE, self._store.healthy_shard()) for _ in tickets]
            sent = [queues.Ticket(ticket.player, ticket.over, ticket.queued) for ticket in tickets]
            try:
                answer = await queues.exchange(
                    self._store, queue.game, sent, gone, codes, now_ms(), queue.seats
                )
            except StoreError:  # Those who wait are sent again. Those who left are no longer vouched for.
                return
            news: list[Notice] = [SearchChanged(player) for player in gone]
            for ticket, code, stop in zip(tickets, answer.rooms, answer.stops, strict=True):
                if code is not None:
                    ticket.paired = True
                    self._tasks.spawn(self._tell(queue, ticket, code))
                elif stop is not None:
                    self._dismiss(queue, ticket, encode(SearchStopped(queue.game, stop)))
                elif not ticket.queued:
                    ticket.queued = True
                    news.append(SearchChanged(ticket.player))
        if answer.notify:
            news.append(QueueChanged(queue.game))
        await asyncio.gather(*(notices.announce(self._store, notice) for notice in news))

    async def _tell(self, queue: _Queue, ticket: _Ticket, code: str) -> None:
        def has_seat(current: Current) -> bool:
            state = current.machine.state if current.machine else None
            if state is None or state.closed or state.seat_of(ticket.player) is None:
                return False
            return state.paired or ticket.queued

        try:
            with suppress(StoreError, Refused):  # The next exchange finds the same pairing.
                await self._open_room(queue.game, code)
                if await self._rooms.run(code, ReadJob(has_seat)):
                    self._dismiss(queue, ticket, encode(Matched(code, queue.game)))
                    await self._stop_for_match(ticket.player, spare=queue.game)
                else:
                    ticket.over = code
                    self._exchange_soon(queue)
        finally:
            ticket.paired = False

    async def _open_room(self, game_id: str, code: str) -> None:
        game = find_game(game_id)
        paired = await players.read_many(self._store, await queues.pairing(self._store, code))
        if not paired or any(one.deleted or one.banned for one in paired):
            return

        people = [Person(one.player, one.name) for one in paired]
        # Not the game's own number, because a node of an older release pairs two, whatever the game.
        settings = complete_settings(game, {"seats": len(people)})
        await asyncio.gather(
            *(self._memberships.note_entry(one.player, code, limited=False) for one in people)
        )
        receipt = receipts.for_creation(shard_of(code), "pairing", code, minted=True)
        await self._rooms.create(code, game, settings, people, receipt, paired=True)
