"""The player behind each user. A *user* is the `sub` of the operator's tokens: any text, compared exactly."""

import secrets
from collections.abc import Sequence
from random import SystemRandom

from sporefield.engine import Refused
from sporefield.room.ids import SHARDS, derive, derive_id
from sporefield.site.players.names import plain_name
from sporefield.store.client.store import Store
from sporefield.store.errors import StoreError
from sporefield.store.site import accounts, players
from sporefield.store.site.players import StoredPlayer

MAX_USER = 1024

_random = SystemRandom()


def check_user(user: str) -> None:
    if not 0 < len(user) <= MAX_USER:
        raise Refused(f"A user's “sub” must have from 1 to {MAX_USER} characters.", "bad_request")
    if any("\ud800" <= character <= "\udfff" for character in user):
        raise Refused("A user's “sub” must be valid Unicode.", "bad_request")


class Accounts:
    """A user's player id is a salted hash, so it never changes, and nobody can test a guess against it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._salt: str | None = None

    async def player_of(self, user: str) -> str:
        """The user's player id, whether or not that player exists."""
        check_user(user)
        try:
            # Asked each time, so that nodes agree. If Redis has lost it, this puts it back.
            self._salt = await accounts.salt(self._store, self._salt or secrets.token_hex(16))
        except StoreError:  # One lost shard must not keep out the players of the others.
            if self._salt is None:
                raise
        parts = self._salt, user.encode()  # The repr of text would change with Python's Unicode tables.
        return derive_id(derive(*parts) % SHARDS, *parts)

    async def ensure(self, user: str, name: str | None, lifetime: int) -> StoredPlayer:
        """The user's player, kept for at least `lifetime` seconds. It may be banned.

        `name` must be clean already, and is used only if the player is new.
        """
        player = await self.player_of(user)
        stored = await players.read(self._store, player)
        if stored.deleted:
            await accounts.create(self._store, player, user, name or plain_name(_random), lifetime)
            stored = await players.read(self._store, player)
        else:
            await accounts.keep(self._store, player, lifetime)
        if stored.deleted:
            raise being_deleted()
        return stored

    async def users_of(self, player_ids: Sequence[str | None]) -> list[str | None]:
        """None for an empty id, a guest, and a player who has been deleted or has expired."""
        found = await players.read_many(self._store, [player for player in player_ids if player])
        users = {stored.player: stored.user for stored in found}
        return [users[player] if player else None for player in player_ids]


def being_deleted() -> Refused:
    return Refused("This user's player is still being deleted. Try again in a moment.", "unavailable")
