"""Opening, entering and leaving rooms."""

from contextlib import suppress
from random import SystemRandom

import msgspec

from sporefield.engine import Refused
from sporefield.protocol import requests
from sporefield.room.catalog import complete_settings, find_offered
from sporefield.room.ids import PRIVATE_CODE, PUBLIC_CODE, SHARDS, derive, new_id, read_id
from sporefield.service.clock import now_ms
from sporefield.service.limits import Limits, Rate
from sporefield.service.monitor import Monitor
from sporefield.service.refusals import server_full
from sporefield.service.rooms.jobs import LeaveJob
from sporefield.service.rooms.registry import Rooms
from sporefield.service.session import Fields, Session
from sporefield.site.feature import Feature, handles
from sporefield.site.rooms.budget import MatchBudget
from sporefield.site.rooms.join_job import JoinJob
from sporefield.site.rooms.memberships import Memberships
from sporefield.store.client.store import Store
from sporefield.store.errors import StoreError
from sporefield.store.rooms import reads, receipts
from sporefield.store.rooms.receipts import Receipt
from sporefield.store.site.room_sets import RoomSet

CODE_TRIES = 8
PLAYER_CREATES = Rate(20, 1 / 5, "You are opening rooms too fast. Try again in a few seconds.")
ADDRESS_CREATES = Rate(300, 1, "Too many rooms are being opened from your network. Try again in a minute.")

_random = SystemRandom()


class Entering(Feature):
    def __init__(
        self,
        store: Store,
        rooms: Rooms,
        memberships: Memberships,
        limits: Limits,
        budget: MatchBudget,
        monitor: Monitor,
    ) -> None:
        self._store, self._rooms, self._memberships = store, rooms, memberships
        self._limits, self._budget, self._monitor = limits, budget, monitor

    @handles(requests.Create)
    async def create(self, session: Session, request: requests.Create) -> None:
        rooms, code = self._rooms, None
        if request.key is None:
            shard = self._store.healthy_shard()
            receipt = receipts.for_creation(shard, rooms.node_id, rooms.mint_key(), minted=True)
        else:
            # The receipt has to be in the room's shard, and a retry has to find it before there is a room.
            shard = derive(session.player, request.key) % SHARDS
            receipt = receipts.for_creation(shard, session.player, request.key, minted=False)
            code = await reads.created_room(self._store, shard, receipt)
        code = code or await self._open(session, request, shard, receipt)
        join = requests.Join(request.id, code, watch=True)
        await rooms.run(code, JoinJob(session, join, rooms.node_id, members_only=True))

    @handles(requests.Join)
    async def join(self, session: Session, request: requests.Join) -> None:
        code = await self._code_to_join(session, request.room)
        await self._memberships.note_entry(session.player, code)
        noted_by = now_ms()
        job = JoinJob(session, msgspec.structs.replace(request, room=code), self._rooms.node_id)
        try:
            await self._rooms.run(code, job)
        except Refused as refusal:
            if refusal.code in ("not_found", "forbidden"):
                await self._memberships.forget_entry(session.player, code, noted_by)
            raise
        if job.started is not None:
            self._budget.charge(session, job.started)

    @handles(requests.Leave)
    async def leave(self, session: Session, request: requests.Leave) -> Fields | None:
        player, code, asked_at = session.player, read_id(request.room), now_ms()
        if code is None:
            return {}
        job = LeaveJob(player, lambda: session.reply(request.id))
        answer: Fields | None = None
        try:
            await self._rooms.run(code, job)
        except Refused as refusal:
            if refusal.code != "not_found":
                raise
            answer = {}
        if not job.keeps_seat:
            with suppress(StoreError):  # Only a note, which its next reader would prune anyway.
                await self._memberships.forget_entry(player, code, asked_at)
        return answer

    @handles(requests.Detach)
    async def detach(self, session: Session, request: requests.Detach) -> Fields:
        self._rooms.detach(read_id(request.room) or "", session)
        return {}

    async def _open(self, session: Session, request: requests.Create, shard: int, receipt: Receipt) -> str:
        game, private = find_offered(request.game), bool(request.private)
        settings = complete_settings(game, request.settings or {})
        if self._monitor.store_full:
            raise server_full()
        await self._limits.take((PLAYER_CREATES, session.player), (ADDRESS_CREATES, session.address))

        for attempt in range(CODE_TRIES):
            # Codes grow only if the short ones are so crowded that several in a row are taken.
            code = new_id(_random, (PRIVATE_CODE if private else PUBLIC_CODE) + attempt // 3, shard)
            await self._memberships.note_entry(session.player, code)
            await self._memberships.note_opening(session.address, code)
            if opened := await self._rooms.create(
                code, game, settings, [session.person], receipt, key=request.key, private=private
            ):
                return opened
        raise server_full()

    async def _code_to_join(self, session: Session, typed: str) -> str:
        try:
            return session.room_code(typed)
        except Refused as refusal:
            # Going back to one's own room is no guess, whatever others behind the same address have tried.
            code = read_id(typed) or ""
            if refusal.code == "rate_limited" and await RoomSet.of_player(self._store, session.player).has(
                code
            ):
                return code
            raise
