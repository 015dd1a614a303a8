"""What a room has in Redis beside its snapshot and log, so that a commit writes only what differs."""

from dataclasses import dataclass

import msgspec

from sporefield.room.machine import RoomMachine
from sporefield.room.view import is_listed, listing
from sporefield.store.rooms.receipts import RECEIPT_SECONDS


@dataclass(slots=True)
class StoredIndexes:
    nodes: frozenset[str] = frozenset()
    """Those that hold a connection of one of its members."""
    listing: bytes | None = None
    receipt_period: int | None = None
    """None while there is no room."""
    due: int | None = None
    """None where unknown."""
    renew_at: int = 0
    """When its keys should next be given a new lifetime."""
    renewed_tape: str | None = None
    watched: str | None = None
    """The running match, once the webhook watches it."""

    @classmethod
    def of(cls, machine: RoomMachine | None) -> "StoredIndexes":
        if machine is None:
            return cls()
        return cls(nodes_of(machine), listing_of(machine), receipt_period_of(machine))

    def follow(self, machine: RoomMachine) -> None:
        """Another node has made moves, which leave the room's people and its listing as they were."""
        self.receipt_period, self.due = receipt_period_of(machine), None

    @property
    def may_have_older_receipts(self) -> bool:
        """So may a room that has closed."""
        return self.receipt_period != 0


def nodes_of(machine: RoomMachine) -> frozenset[str]:
    return frozenset(node for member in machine.state.members.values() for node in member.nodes)


def listing_of(machine: RoomMachine) -> bytes | None:
    return msgspec.msgpack.encode(listing(machine.room)) if is_listed(machine.room) else None


def receipt_period_of(machine: RoomMachine) -> int:
    """The room's age, in lifetimes of a receipt."""
    return (machine.tree.now - machine.state.created) // (RECEIPT_SECONDS * 1000)
