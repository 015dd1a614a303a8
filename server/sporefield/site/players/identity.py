"""Changing a name, carrying a player to another device, signing out, and deleting one."""

import re
import unicodedata
from contextlib import suppress
from random import SystemRandom
from urllib.parse import unquote

import msgspec

from sporefield.engine import Refused
from sporefield.protocol import requests
from sporefield.protocol.messages import Close
from sporefield.room.ids import ALPHABET
from sporefield.room.text import clean_name
from sporefield.service.clock import now_ms
from sporefield.service.limits import Limits, Rate
from sporefield.service.session import Fields, Session
from sporefield.site.feature import Feature, handles
from sporefield.site.players.changes import PlayerChanges
from sporefield.site.players.passes import SIGNED_OUT, Passes
from sporefield.site.players.session_sync import BANNED, SessionSync
from sporefield.store.client.store import Store
from sporefield.store.errors import StoreError
from sporefield.store.site import notices, player_changes, players
from sporefield.store.site.notices import PlayerChanged

TRANSFER_CODE = 10
TRANSFER_SECONDS = 600
RENAMES = Rate(10, 1 / 10, "You are changing your name too often. Try again in a few seconds.")
TRANSFERS = Rate(10, 1 / 10, "You are making codes too fast. Try again in a few seconds.")

_random = SystemRandom()


def read_transfer_code(typed: str) -> str:
    """The code in what a person typed, or in a pasted link."""
    text = unicodedata.normalize("NFKC", unquote(typed))
    if link := re.search(r"transfer=([^&#\s]*)", text, re.IGNORECASE):
        text = link[1]
    return re.sub(r"[\W_]", "", text).upper()


class Identity(Feature):
    def __init__(
        self, store: Store, sessions: SessionSync, changes: PlayerChanges, passes: Passes, limits: Limits
    ) -> None:
        self._store, self._sessions, self._changes, self._limits = store, sessions, changes, limits
        self._passes = passes

    async def spread_change(self, player: str) -> None:
        """Do at once what the change's chore and each node's poll would do within seconds."""
        with suppress(StoreError, Refused):
            await notices.announce(self._store, PlayerChanged(player))
            await self._sessions.refresh(player)
            await self._changes.apply(player)

    @handles(requests.Rename)
    async def rename(self, session: Session, request: requests.Rename) -> Fields:
        name = clean_name(request.name)
        await self._limits.take((RENAMES, session.player))
        if session in self._passes.held and (await players.read(self._store, session.player)).given_name:
            raise Refused("Your name comes from your account. Change it there.", "forbidden")
        with self._sessions.sparing(session):
            if not await player_changes.change(self._store, session.player, "rename", name):
                raise Refused("This player no longer exists.", "forbidden")
            session.person = msgspec.structs.replace(session.person, name=name)
            await self.spread_change(session.player)
        return {"name": name}

    @handles(requests.Transfer)
    async def transfer(self, session: Session, request: requests.Transfer) -> Fields:
        if session in self._passes.held:
            raise Refused("You have an account. Sign in on the other device instead.", "forbidden")
        code = "".join(_random.choices(ALPHABET, k=TRANSFER_CODE))
        await self._limits.take((TRANSFERS, session.player))
        expires = now_ms() + TRANSFER_SECONDS * 1000
        await players.offer_transfer(self._store, session.player, code, TRANSFER_SECONDS)
        return {"code": f"{code[: TRANSFER_CODE // 2]}-{code[TRANSFER_CODE // 2 :]}", "expires": expires}

    @handles(requests.SignOut)
    async def sign_out(self, session: Session, request: requests.SignOut) -> None:
        if (held := self._passes.held.get(session)) is None:
            raise Refused("You are a guest, and have not signed in.", "forbidden")
        with self._sessions.sparing(session):
            await player_changes.change(self._store, session.player, "sign_out", held.field)
            await self.spread_change(session.player)
        session.reply(request.id)
        session.close(Close.SIGNED_OUT, SIGNED_OUT)

    @handles(requests.DeleteMe)
    async def delete_me(self, session: Session, request: requests.DeleteMe) -> None:
        with self._sessions.sparing(session):
            deleted = await player_changes.change(self._store, session.player, "delete")
            if not deleted and (await players.read(self._store, session.player)).banned:
                raise Refused(BANNED, "forbidden")
            await self.spread_change(session.player)
        session.reply(request.id)
        session.close(Close.DELETED, "This player was deleted.")
