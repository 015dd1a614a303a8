"""A *pass* is the token that a sign-in gives. It lets a user connect again after their JWT has run out.

Unlike a guest's token it lapses, so that a user whom the operator's accounts no longer know is soon gone.
"""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from sporefield.config import DAY, Config, seconds
from sporefield.engine import Refused
from sporefield.protocol.messages import Close
from sporefield.room.ids import read_id
from sporefield.service.clock import now_ms
from sporefield.service.session import Session
from sporefield.site.feature import Feature, Routine
from sporefield.site.rooms.memberships import rooms_of
from sporefield.store.client.store import Store
from sporefield.store.errors import StoreError
from sporefield.store.site import accounts, players
from sporefield.store.site.players import StoredPlayer

SIGNED_OUT = "Your sign-in has ended. Sign in again."
CHECK_SECONDS = 30
LONGEST_MATCH_MS = 30 * DAY * 1000
"""No match keeps a pass going for longer than this after its lapse."""

_MARK = ".user."


class Pass(NamedTuple):
    token: str
    lapses: int

    @property
    def field(self) -> str:
        return accounts.pass_field(self.token)


def is_pass(token: str) -> bool:
    return _MARK in token


class Passes(Feature):
    def __init__(self, store: Store, config: Config) -> None:
        self._store, self._lifetime = store, seconds(config.keep_players_days)
        self._lasts_ms = round(config.sign_in_seconds * 1000)
        self._check_seconds = min(CHECK_SECONDS, max(config.sign_in_seconds / 4, 0.1))
        self.held: dict[Session, Pass] = {}

    def routines(self) -> Iterable[Routine]:
        return [Routine(self._check_seconds, self._close_lapsed)]

    def hold(self, session: Session, held: Pass) -> None:
        if not session.closed:
            self.held[session] = held

    def end_session(self, session: Session) -> None:
        self.held.pop(session, None)

    async def issue(self, player: str) -> tuple[StoredPlayer, Pass]:
        """The pass is void if the player is banned or deleted."""
        now = now_ms()
        new = Pass(f"{player}{_MARK}{secrets.token_urlsafe(24)}", now + self._lasts_ms)
        stored = await accounts.add_pass(
            self._store, player, new.field, new.lapses, now - LONGEST_MATCH_MS, self._lifetime
        )
        return stored, new

    async def resume(self, token: str) -> tuple[StoredPlayer, Pass]:
        """The player may be banned."""
        if player := read_id(token.partition(".")[0]):
            stored = await players.read(self._store, player)
            lapses = await accounts.lapse_of(self._store, player, accounts.pass_field(token))
            if lapses is not None and not stored.deleted and await self._is_good(player, lapses):
                await players.renew(self._store, [player], self._lifetime)
                return stored, Pass(token, lapses)
        raise Refused(SIGNED_OUT, "forbidden")

    async def withdrawn(self, sessions: Iterable[Session]) -> set[Session]:
        """Those whose pass has been ended by a sign-out."""
        return {
            session
            for session in list(sessions)
            if (held := self.held.get(session))
            and await accounts.lapse_of(self._store, session.player, held.field) is None
        }

    async def _is_good(self, player: str, lapses: int) -> bool:
        now = now_ms()
        if now < lapses:
            return True
        # A connection stays open until the next check, and may begin a match in that time.
        begun_by = lapses + 2000 * self._check_seconds
        return now < lapses + LONGEST_MATCH_MS and any(
            room.state.recording
            and room.state.recording.started <= begun_by
            and room.state.seat_of(player) is not None
            for room in await rooms_of(self._store, player, every_shard=True)
        )

    async def _close_lapsed(self) -> None:
        now = now_ms()
        for session, held in [(session, held) for session, held in self.held.items() if held.lapses <= now]:
            with suppress(StoreError):  # The next check tries again.
                if not await self._is_good(session.player, held.lapses):
                    session.close(Close.SIGNED_OUT, SIGNED_OUT)
