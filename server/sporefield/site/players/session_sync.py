"""Keeps this node's open connections in step with their players: renamed, banned, signed out or deleted."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import msgspec

from sporefield.config import Config, seconds
from sporefield.engine import Refused
from sporefield.protocol.messages import Close, Renamed, encode
from sporefield.service.session import Session
from sporefield.service.tasks import Tasks
from sporefield.site.feature import Feature, Routine
from sporefield.site.players.changes import PlayerChanges
from sporefield.site.players.passes import SIGNED_OUT, Passes
from sporefield.store.client.store import Group, Store
from sporefield.store.errors import StoreError
from sporefield.store.site import player_changes, players
from sporefield.store.site.notices import Notice, PlayerChanged

BANNED = "You have been banned from this server."
POLL_SECONDS = 2.0
OVERLAP_MS = 10_000
"""A change is read again for this long, to catch a `hello` that was on its way when it was made."""
RENEW_SECONDS = 3600
RENEWED_AT_ONCE = 200


class SessionSync(Feature):
    def __init__(
        self, store: Store, changes: PlayerChanges, passes: Passes, tasks: Tasks, config: Config
    ) -> None:
        self._store, self._changes, self._passes, self._tasks = store, changes, passes, tasks
        self._lifetime = seconds(config.keep_players_days)
        self._sessions: dict[str, list[Session]] = {}
        """By player."""
        self._read_to: dict[Group, int] = {}
        self._spared: set[Session] = set()

    def routines(self) -> Iterable[Routine]:
        polls = [Routine(POLL_SECONDS, partial(self._poll, group)) for group in self._store.groups]
        return [*polls, Routine(min(RENEW_SECONDS, self._lifetime / 4), self._renew)]

    def hear(self, notice: Notice) -> None:
        if isinstance(notice, PlayerChanged) and notice.player in self._sessions:
            self._tasks.spawn(self._try_refresh(notice.player))

    def add(self, session: Session) -> None:
        if not session.closed:
            self._sessions.setdefault(session.player, []).append(session)

    def end_session(self, session: Session) -> None:
        if session in (siblings := self._sessions.get(session.player, [])):
            siblings.remove(session)
            if not siblings:
                del self._sessions[session.player]

    @contextmanager
    def sparing(self, session: Session) -> Iterator[None]:
        """Leave alone a connection that is waiting for the reply to its own change."""
        self._spared.add(session)
        try:
            yield
        finally:
            self._spared.discard(session)

    async def refresh(self, player: str) -> None:
        signed_out = await self._passes.withdrawn(self._sessions.get(player, ()))
        stored = await players.read(self._store, player)
        codes: set[str] = set()
        for session in [one for one in self._sessions.get(player, ()) if one not in self._spared]:
            if stored.deleted:
                session.close(Close.DELETED, "This player was deleted.")
            elif stored.banned:
                session.close(Close.BANNED, BANNED)
            elif session in signed_out:
                session.close(Close.SIGNED_OUT, SIGNED_OUT)
            elif session.person.name != stored.name:
                session.person = msgspec.structs.replace(session.person, name=stored.name)
                session.send(encode(Renamed(stored.name)))
            else:
                continue
            codes |= session.following
        # The connection may have entered a room after the change's own chore had been through them.
        await asyncio.gather(*(self._changes.update_room(code, stored) for code in codes))

    async def _try_refresh(self, player: str) -> None:
        with suppress(StoreError, Refused):  # The next poll tries again.
            await self.refresh(player)

    async def _poll(self, group: Group) -> None:
        now, changed = await player_changes.changed_since(
            self._store, group, self._read_to.get(group), OVERLAP_MS
        )
        with suppress(Refused):
            await asyncio.gather(*(self.refresh(player) for player in changed if player in self._sessions))
            self._read_to[group] = now

    async def _renew(self) -> None:
        """A player who stays connected is still visiting."""
        here = list(self._sessions)
        for start in range(0, len(here), RENEWED_AT_ONCE):
            await players.renew(self._store, here[start : start + RENEWED_AT_ONCE], self._lifetime)
