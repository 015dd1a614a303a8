"""What the API does: it opens, reads and closes rooms, and reads results. `web/api` speaks the HTTP."""

from random import SystemRandom
from typing import Any

import msgspec

from sporefield.config import Config, seconds
from sporefield.engine import Game, Refused
from sporefield.room.catalog import complete_settings, find_offered, read_level
from sporefield.room.ids import PRIVATE_CODE, new_id, read_id
from sporefield.room.state import Person
from sporefield.service.monitor import Monitor
from sporefield.service.refusals import no_such_room, server_full
from sporefield.service.rooms.audience import state_of
from sporefield.service.rooms.jobs import ChangeJob, ReadJob
from sporefield.service.rooms.registry import Rooms
from sporefield.site.backend.orders import Order, Seat
from sporefield.site.backend.result import result_of
from sporefield.site.matches.summary import is_kept
from sporefield.site.players.accounts import Accounts
from sporefield.site.players.jwts import fit_name
from sporefield.site.rooms.entering import CODE_TRIES
from sporefield.site.rooms.memberships import ROOMS_PER_PLAYER, Memberships
from sporefield.store.client.store import Store
from sporefield.store.rooms import receipts
from sporefield.store.rooms.receipts import Receipt
from sporefield.store.site import matches
from sporefield.store.site.api_requests import KeyedRequest

_random = SystemRandom()


class KeyReused(Refused):
    def __init__(self) -> None:
        super().__init__(
            "That Idempotency-Key has been used with another body. Give each room a key of its own.",
            "bad_request",
        )


class Desk:
    def __init__(
        self,
        store: Store,
        rooms: Rooms,
        accounts: Accounts,
        memberships: Memberships,
        monitor: Monitor,
        config: Config,
    ) -> None:
        self._store, self._rooms, self._accounts = store, rooms, accounts
        self._memberships, self._monitor, self._config = memberships, monitor, config

    async def open_room(self, order: Order, key: str | None) -> str:
        """A repeat gets its room, whatever has changed since. A refused order does not use up its key."""
        keyed = None if key is None else KeyedRequest(self._store, key)
        if keyed is not None:
            earlier = await keyed.earlier()
            if earlier.fingerprint not in (None, order.fingerprint):
                raise KeyReused
            if earlier.room is not None:
                return earlier.room
        game, settings = _read_game(order)
        names = [_read_name(game, index, seat) for index, seat in enumerate(order.seats)]
        if self._monitor.store_full:
            raise server_full()
        seats = [await self._occupant(index, order.seats[index], name) for index, name in enumerate(names)]

        shard = self._store.healthy_shard() if keyed is None else keyed.shard
        for _ in range(CODE_TRIES):
            code = new_id(_random, PRIVATE_CODE, shard)
            await self._note_entries(seats, code)
            receipt = await self._receipt(shard, keyed, order)
            if opened := await self._rooms.create(code, game, settings, [], receipt, reserved=seats):
                return opened
        raise server_full()

    async def read_room(self, typed: str) -> dict[str, Any]:
        job = ReadJob(lambda current: state_of(current.room(), current.head, None))
        # The view's fields are held encoded, for the socket.
        state = msgspec.msgpack.decode(msgspec.msgpack.encode(await self._rooms.run(_code(typed), job)))
        people = [
            seat["player"] if seat and (seat["autoplay"] or not seat["ai"]) else None
            for seat in state["view"]["seats"]
        ]
        shown = {name: state[name] for name in ("room", "seq", "phase", "deadline", "view")}
        return shown | {"users": await self._accounts.users_of(people)}

    async def close_room(self, typed: str) -> None:
        await self._rooms.run(
            _code(typed), ChangeJob(lambda machine, now: machine.close(now), action="close")
        )

    async def read_match(self, typed: str) -> dict[str, Any]:
        replay = read_id(typed)
        record = None if replay is None else await matches.read_record(self._store, replay)
        if record is None or not is_kept(self._config, record):
            raise Refused("There is no such match. It may still be running, or have expired.", "not_found")
        return await result_of(self._accounts, record)

    async def _occupant(self, index: int, seat: Seat, name: str) -> Person | str:
        if seat.user is None:
            return name
        stored = await self._accounts.ensure(seat.user, name or None, seconds(self._config.keep_players_days))
        if stored.banned:
            raise Refused(f"The user of “seats[{index}]” is banned.", "forbidden")
        return Person(stored.player, name or stored.name)

    async def _note_entries(self, seats: list[Person | str], code: str) -> None:
        for index, seat in enumerate(seats):
            try:
                if isinstance(seat, Person):
                    await self._memberships.note_entry(seat.player, code)
            except Refused:
                full = (
                    f"The user of “seats[{index}]” is in {ROOMS_PER_PLAYER} rooms already. Close some first."
                )
                raise Refused(full, "rate_limited") from None

    async def _receipt(self, shard: int, keyed: KeyedRequest | None, order: Order) -> Receipt:
        if keyed is None:
            return receipts.for_creation(shard, self._rooms.node_id, self._rooms.mint_key(), minted=True)
        if await keyed.bind(order.fingerprint) != order.fingerprint:
            raise KeyReused
        return keyed.receipt


def _read_game(order: Order) -> tuple[Game, dict[str, Any]]:
    try:
        game = find_offered(order.game)
    except Refused as refusal:  # The route exists, so this is no 404.
        raise Refused(refusal.message, "bad_request") from None
    count = len(order.seats)
    settings = complete_settings(game, {"seats": count, **(order.settings or {})})
    if settings["seats"] != count:
        raise Refused(
            f"The setting “seats” is {settings['seats']}, but {count} are listed. Leave that setting out.",
            "bad_request",
        )
    return game, settings


def _read_name(game: Game, index: int, seat: Seat) -> str:
    """That of the AI level, or of the person; empty if they are to keep their own."""
    if seat.ai is None:
        return fit_name(seat.name) or ""
    try:
        return read_level(game, seat.ai)
    except Refused as refusal:
        raise Refused(f"In “seats[{index}]”: {refusal.message}", "bad_request") from None


def _code(typed: str) -> str:
    if (code := read_id(typed)) is None:
        raise no_such_room()
    return code
