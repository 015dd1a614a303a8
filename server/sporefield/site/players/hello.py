"""Who a connection is."""

import secrets
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from random import SystemRandom
from typing import NamedTuple

from sporefield.config import Config, seconds
from sporefield.engine import Refused
from sporefield.protocol.messages import NO_GUESTS
from sporefield.protocol.requests import PROTOCOL_VERSION, Hello, Ping
from sporefield.room.catalog import FEATURED_BY_DEFAULT, game_ids
from sporefield.room.ids import LONG_ID, new_id, read_id
from sporefield.room.state import Person
from sporefield.room.text import clean_name
from sporefield.service.clock import now_ms
from sporefield.service.limits import CONNECTIONS_PER_ADDRESS, TOO_MANY_CONNECTIONS, Limits, Rate
from sporefield.service.session import Fields, Session
from sporefield.site.feature import Feature, handles
from sporefield.site.players.accounts import Accounts, being_deleted
from sporefield.site.players.identity import RENAMES, Identity, read_transfer_code
from sporefield.site.players.jwts import JwtChecker
from sporefield.site.players.names import made_up_name, plain_name
from sporefield.site.players.passes import Passes, is_pass
from sporefield.site.players.session_sync import BANNED, SessionSync
from sporefield.site.players.sign_in_settings import has_accounts
from sporefield.store.client.store import Store
from sporefield.store.site import player_changes, players
from sporefield.store.site.players import StoredPlayer

CONNECTIONS_PER_PLAYER = 32
TOO_MANY_TABS = f"You have {CONNECTIONS_PER_PLAYER} tabs open already. Close one."
NEW_PLAYERS = Rate(300, 1, "Too many new players have come from your network. Try again in a minute.")
TRANSFER_TRIES = Rate(120, 1 / 4, "Too many codes have been tried from your network. Try again in a minute.")

_random = SystemRandom()


def new_token(player: str) -> str:
    return f"{player}.{secrets.token_urlsafe(24)}"


def _wrong_code() -> Refused:
    return Refused("That code is wrong, used or expired. Make a new one on your other device.", "not_found")


def _refuse_if_banned(stored: StoredPlayer) -> None:
    if stored.banned:
        raise Refused(BANNED, "forbidden")


class _Entry(NamedTuple):
    player: str
    name: str
    token: str
    user: str | None = None
    fixed_name: bool = False


class Greeter(Feature):
    def __init__(
        self,
        store: Store,
        sessions: SessionSync,
        identity: Identity,
        accounts: Accounts,
        jwts: JwtChecker,
        passes: Passes,
        limits: Limits,
        config: Config,
        build: str,
    ) -> None:
        self._store, self._sessions, self._identity = store, sessions, identity
        self._limits, self._config, self._build = limits, config, build
        self._accounts, self._jwts, self._passes = accounts, jwts, passes
        self._lifetime = seconds(config.keep_players_days)
        self._places: dict[Session, ExitStack] = {}

    @handles(Hello)
    async def hello(self, session: Session, request: Hello) -> Fields:
        if session.player:
            raise Refused("This connection has already said hello.", "bad_request")
        if request.version != PROTOCOL_VERSION:
            raise Refused(
                f"This server speaks version {PROTOCOL_VERSION}, not {request.version}.", "bad_request"
            )
        wanted = clean_name(request.name) if request.name and not request.name.isspace() else None
        token = (request.token or "").strip()
        if request.jwt is not None:
            entry = await self._sign_in(session, request.jwt, wanted)
        elif request.transfer is None and is_pass(token) and has_accounts(self._config):
            entry = await self._enter_with_pass(session, token, wanted)
        elif not self._config.guests:
            raise Refused(NO_GUESTS, "forbidden")
        elif request.transfer is not None:
            entry = await self._enter_by_transfer(session, request.transfer)
        elif request.token:
            entry = await self._enter_with_token(session, token, wanted)
        else:
            entry = await self._enter_as_new_guest(session, wanted)
        session.person, session.player = Person(entry.player, entry.name, bool(request.bot)), entry.player
        if request.lean:
            session.push_lean()
        self._sessions.add(session)
        config = self._config
        return {
            "player": entry.player,
            "name": entry.name,
            "token": entry.token,
            "now": now_ms(),
            "build": self._build,
            "chat": config.chat,
            "site": {"title": config.title, "guests": config.guests, "accounts": has_accounts(config)},
            **({} if entry.user is None else {"user": entry.user, "fixed_name": entry.fixed_name}),
        }

    async def _sign_in(self, session: Session, jwt: str, wanted: str | None) -> _Entry:
        if not has_accounts(self._config):
            raise Refused("This site has no accounts, so it takes no sign-in token.", "forbidden")
        user, given = await self._jwts.check(jwt)
        player = (await self._accounts.ensure(user, given or wanted, self._lifetime)).player
        async with self._place_for(session, player):
            stored, new = await self._passes.issue(player)
            if stored.deleted:
                raise being_deleted()
            _refuse_if_banned(stored)
            if given and given != stored.given_name:
                name = await self._rename(stored, given, "give_name")
            else:
                name = await self._rename(stored, None if stored.given_name else wanted)
        self._passes.hold(session, new)
        return _Entry(player, name, new.token, user, bool(given or stored.given_name))

    async def _enter_with_pass(self, session: Session, token: str, wanted: str | None) -> _Entry:
        stored, held = await self._passes.resume(token)
        _refuse_if_banned(stored)
        async with self._place_for(session, stored.player):
            name = await self._rename(stored, None if stored.given_name else wanted)
        self._passes.hold(session, held)
        return _Entry(stored.player, name, token, stored.user, bool(stored.given_name))

    async def _enter_by_transfer(self, session: Session, typed: str) -> _Entry:
        code = read_transfer_code(typed)
        player = await self._owner_of(session, code)
        async with self._place_for(session, player):
            token = await self._redeem(player, code)
            return _Entry(player, (await self._resume(token)).name, token)

    async def _enter_with_token(self, session: Session, token: str, wanted: str | None) -> _Entry:
        stored = await self._resume(token)
        async with self._place_for(session, stored.player):
            return _Entry(stored.player, await self._rename(stored, wanted), token)

    async def _enter_as_new_guest(self, session: Session, wanted: str | None) -> _Entry:
        player = new_id(_random, LONG_ID, self._store.healthy_shard())
        our_theme = not self._config.title and game_ids()[0] == FEATURED_BY_DEFAULT
        token, name = new_token(player), wanted or (made_up_name if our_theme else plain_name)(_random)
        async with self._place_for(session, player):
            await self._limits.take((NEW_PLAYERS, session.address))
            await players.create(self._store, player, name, token, now_ms(), self._lifetime)
        return _Entry(player, name, token)

    def end_session(self, session: Session) -> None:
        if (place := self._places.pop(session, None)) is not None:
            place.close()

    @asynccontextmanager
    async def _place_for(self, session: Session, player: str) -> AsyncIterator[None]:
        """Counts the connection before the block changes anything, and keeps it counted if that succeeds."""
        with ExitStack() as place:
            for whose, most, complaint in (
                (player, CONNECTIONS_PER_PLAYER, TOO_MANY_TABS),
                (session.address, CONNECTIONS_PER_ADDRESS, TOO_MANY_CONNECTIONS),
            ):
                if not await self._limits.hold(whose, most):
                    raise Refused(complaint, "rate_limited")
                place.callback(self._limits.let_go, whose)
            yield
            if not session.closed:
                self._places[session] = place.pop_all()

    async def _resume(self, token: str) -> StoredPlayer:
        player = read_id(token.partition(".")[0])
        stored = (
            None
            if player is None
            else await players.resume(self._store, player, token, now_ms(), self._lifetime)
        )
        if stored is None:
            raise Refused(
                "That token is not known here. Say hello without it to start as a new player.", "forbidden"
            )
        _refuse_if_banned(stored)
        return stored

    async def _rename(
        self, stored: StoredPlayer, wanted: str | None, kind: player_changes.Kind = "rename"
    ) -> str:
        if wanted is None or (wanted == stored.name and kind == "rename"):
            return stored.name
        try:
            await self._limits.take((RENAMES, stored.player))
        except Refused:  # Too many renames cost the new name, never the connection.
            return stored.name
        await player_changes.change(self._store, stored.player, kind, wanted)
        await self._identity.spread_change(stored.player)
        return wanted

    async def _owner_of(self, session: Session, code: str) -> str:
        # Counted before the answer is known, so that guesses sent together gain nothing.
        await self._limits.take((TRANSFER_TRIES, session.address))
        if (player := await players.transfer_owner(self._store, code)) is None:
            raise _wrong_code()
        return player

    async def _redeem(self, player: str, code: str) -> str:
        """Uses the code up, for a new token."""
        token = new_token(player)
        if not await players.redeem_transfer(self._store, player, code, token, now_ms()):
            raise _wrong_code()
        return token

    @handles(Ping, concurrent=True)
    async def ping(self, session: Session, request: Ping) -> Fields:
        return {"now": now_ms()}
