"""What the API remembers of a request that has an `Idempotency-Key`."""

from typing import NamedTuple

from sporefield.room.ids import SHARDS, derive
from sporefield.store import keys
from sporefield.store.client.store import Script, Store
from sporefield.store.rooms.receipts import Receipt
from sporefield.store.site.players import digest

KEY_SECONDS = 86_400

_BIND = Script("""
if redis.call('HSETNX', ARGV[1], 'fingerprint', ARGV[2]) == 1 then redis.call('EXPIRE', ARGV[1], ARGV[3]) end
return redis.call('HGET', ARGV[1], 'fingerprint')
""")


class Earlier(NamedTuple):
    fingerprint: str | None
    room: str | None


class KeyedRequest:
    """The key's hash holds the fingerprint of its first body, and is the receipt for that body's room."""

    def __init__(self, store: Store, key: str) -> None:
        self._store = store
        self.shard = derive("api", key) % SHARDS
        self._hash = keys.create_receipt(self.shard, "api", digest(key))
        self.receipt = Receipt(keys.CREATED, self._hash, KEY_SECONDS)

    async def earlier(self) -> Earlier:
        found = await self._store.call(self.shard, "HMGET", self._hash, "fingerprint", keys.CREATED)
        return Earlier(*(value and value.decode() for value in found))

    async def bind(self, fingerprint: str) -> str:
        """The fingerprint that the key now stands for, which is that of whoever came first."""
        return str((await self._store.run(self.shard, _BIND, self._hash, fingerprint, KEY_SECONDS)).decode())
