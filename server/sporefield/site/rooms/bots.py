"""Bots that stay online for any host to seat: their offers, the list of them, and finding one a place."""

import secrets
from contextlib import suppress
from functools import partial

from sporefield.engine import Refused
from sporefield.protocol import requests
from sporefield.protocol.messages import Seated, encode
from sporefield.room import served
from sporefield.room.catalog import find_offered
from sporefield.room.halted import HaltedMachine
from sporefield.room.state import Person
from sporefield.room.text import quoted
from sporefield.service.clock import now_ms
from sporefield.service.limits import Limits, Rate
from sporefield.service.rooms.jobs import Current, ReadJob
from sporefield.service.rooms.registry import Rooms
from sporefield.service.session import Fields, Session
from sporefield.service.tasks import Tasks
from sporefield.site.feature import Feature, handles
from sporefield.site.rates import LOOKUPS
from sporefield.site.rooms.memberships import Memberships, rooms_of
from sporefield.store.client.store import Store
from sporefield.store.errors import StoreError
from sporefield.store.site import bots
from sporefield.store.site.bots import Offer
from sporefield.store.site.notices import BotSeated, Notice, announce

OFFER_MS = 30_000
BOTS_PER_SITE = 100
BOTS_PER_ADDRESS = 10
PLAYER_SEATINGS = Rate(6, 1 / 20, "You are adding bots too fast. Try again in 20 seconds.")
ADDRESS_SEATINGS = Rate(60, 1 / 2, "Too many bots are being added from your network. Wait a moment.")
LEVEL_PREFIX = "bot:"


class ServedBots(Feature):
    def __init__(
        self, store: Store, rooms: Rooms, memberships: Memberships, limits: Limits, tasks: Tasks
    ) -> None:
        self._store, self._rooms, self._memberships = store, rooms, memberships
        self._limits, self._tasks = limits, tasks
        self._offering: dict[Session, str] = {}
        """This node's connections that have made an offer, each with the name that its offers carry."""

    @handles(requests.OfferBot)
    async def offer_bot(self, session: Session, request: requests.OfferBot) -> Fields:
        if not session.person.bot:
            raise Refused("Only a connection that said hello with “bot” can offer itself.", "forbidden")
        game = find_offered(request.game).id
        self._limits.spend(LOOKUPS, session.player)
        if (connection := await self._count(session)) is not None:
            now = now_ms()
            made = Offer(session.player, session.person.name, game, request.rooms, connection, now + OFFER_MS)
            if not await bots.offer(self._store, made, now, BOTS_PER_SITE):
                raise Refused(f"This server has {BOTS_PER_SITE} bots on offer already.", "rate_limited")
        states = [machine.state for machine in await rooms_of(self._store, session.player)]
        seated = [one.code for one in states if one.game == game and session.player in one.extras.served]
        return {"level": LEVEL_PREFIX + session.player, "rooms": seated}

    @handles(requests.Bots, concurrent=True)
    async def bots(self, session: Session, request: requests.Bots) -> Fields:
        self._limits.spend(LOOKUPS, session.player)
        offers = await bots.on_offer(self._store, find_offered(request.game).id, now_ms())
        return {"bots": [{"level": _level(one), "player": one.player, "name": one.name} for one in offers]}

    async def book(self, session: Session, code: str, level: str) -> Person | None:
        """Take one of that bot's places for this room. None if `level` names no bot on offer."""
        game = await self._rooms.run(code, ReadJob(partial(_game_without, level)))
        if game is None:
            return None
        self._limits.spend(LOOKUPS, session.player)
        if (offer := _named(await bots.on_offer(self._store, game, now_ms()), level)) is None:
            return None
        bot = Person(offer.player, offer.name, bot=True)
        # A request that the room is going to refuse must not keep a place from others.
        await self._rooms.run(
            code, ReadJob(lambda now: served.check_place(now.room().room, session.player, bot))
        )
        await self._limits.take((PLAYER_SEATINGS, session.player), (ADDRESS_SEATINGS, session.address))
        if not await self._memberships.note_within(bot.player, code, offer.rooms):
            raise Refused(
                f"{bot.name} is busy in as many rooms as it can play. Try again later.", "room_full"
            )
        return bot

    def call(self, bot: str) -> None:
        """Tell a bot, on whichever node, that it has been seated."""
        self._tasks.spawn(announce(self._store, BotSeated(bot)))

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, BotSeated):
            for session in self._offering:
                if session.player == notice.player:
                    session.send(encode(Seated()))

    def end_session(self, session: Session) -> None:
        if (connection := self._offering.pop(session, None)) is not None:
            self._limits.let_go(_bots_from(session))
            self._tasks.spawn(self._withdraw(session.player, connection))

    async def _count(self, session: Session) -> str | None:
        """Counts the connection once against its address, and names it. None if it has closed."""
        if session not in self._offering:
            if not await self._limits.hold(_bots_from(session), BOTS_PER_ADDRESS):
                raise Refused(f"Your network has {BOTS_PER_ADDRESS} bots on offer already.", "rate_limited")
            self._offering[session] = secrets.token_hex(8)
            if session.closed:
                self.end_session(session)
        return self._offering.get(session)

    async def _withdraw(self, player: str, connection: str) -> None:
        with suppress(StoreError):  # The offer then lapses.
            await bots.withdraw(self._store, player, connection)


def _game_without(level: str, current: Current) -> str | None:
    """The room's game, unless it has failed or has that level: no bot can take a level's name."""
    machine = current.room()
    if isinstance(machine, HaltedMachine) or _folded(level) in map(_folded, machine.room.game.levels):
        return None
    return machine.state.game


def _named(offers: list[Offer], level: str) -> Offer | None:
    wanted = _folded(level)
    found = [one for one in offers if _folded(_level(one)) == wanted]
    if not found and wanted.startswith(LEVEL_PREFIX):
        raise Refused("That bot is not online for this game now.")
    found = found or [one for one in offers if _folded(one.name) == wanted]
    if len(found) > 1:
        levels = ", ".join(map(_level, found))
        raise Refused(f"Several bots are called {quoted(level)}. Choose one of: {levels}.", "bad_request")
    return found[0] if found else None


def _level(offer: Offer) -> str:
    return LEVEL_PREFIX + offer.player


def _folded(name: str) -> str:
    return name.strip().casefold()


def _bots_from(session: Session) -> str:
    return f"bots:{session.address}"
