"""What a commit writes. Nothing else writes a room's keys; `RoomWriter._writes` is the whole list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec

from sporefield.room.actions import Said
from sporefield.room.ids import shard_of
from sporefield.room.machine import Change, RoomMachine
from sporefield.room.state import RoomState
from sporefield.room.tape import MAX_STEPS, MatchRecord
from sporefield.store import keys
from sporefield.store.client.connection import Command
from sporefield.store.rooms import outbox
from sporefield.store.rooms.commit import LOG_LENGTH, UNKNOWN, Proposal
from sporefield.store.rooms.due import chore
from sporefield.store.rooms.entries import ENTRY_VERSION, Entry, Head, News
from sporefield.store.rooms.indexes import StoredIndexes, listing_of, nodes_of, receipt_period_of
from sporefield.store.rooms.receipts import RECEIPT_SECONDS, Receipt

CHAT_LENGTH = 50
CHAT_VERSION = 1
RENEW_MS = 3600 * 1000
SETTLE = "settle"
"""The chore that follows every finished match."""
LIST_CHANGED = "list"
"""The notice that follows every change to the room list."""

_TRIM_EVERY = 64
_encode = msgspec.msgpack.Encoder().encode


@dataclass(frozen=True)
class Lifetimes:
    """In seconds."""

    room: int
    """A backstop, far beyond the idle time after which a node closes the room."""
    replay: int
    webhook: bool = False
    """A match's result is also kept until the webhook has had it."""


class Commit(msgspec.Struct, frozen=True, gc=False):
    change: Change
    entry: Entry
    receipt: Receipt | None
    """Of the request that made it."""


class Draft(msgspec.Struct, frozen=True, gc=False):
    """What a node has done to its copy of a room, and now wants stored."""

    base: Head
    """Where the room stood before."""
    machine: RoomMachine | None
    """The room after the commits; None if there is no such room."""
    commits: Sequence[Commit]
    receipts: Sequence[Receipt]
    """Of every request that was tried, refused or not: any of them may have been answered before."""
    tail: int
    now: int
    due: int | None
    """When the room next needs a node; None if that cannot have changed."""
    refresh: bool
    """Write the due time and the keys' lifetimes even where they seem right."""


def load(code: str, known_seq: int) -> Proposal:
    """A proposal that is always rejected, with the room as it stands."""
    return Proposal(keys.room(code), keys.log(code), UNKNOWN, known_seq)


def finish_match(record: MatchRecord, lifetime: int) -> list[Command]:
    replay, tape = record.replay, keys.tape(record.replay)
    return [
        ("SET", keys.match(replay), _encode(record), "EX", lifetime),
        ("EXPIRE", tape, lifetime) if record.steps <= MAX_STEPS else ("DEL", tape),
        ("ZADD", keys.due(shard_of(replay)), record.ended, chore(SETTLE, replay)),
    ]


class RoomWriter:
    """Turns one room's drafts into proposals. It assumes that each is accepted: drop it when one is not."""

    __slots__ = ("_code", "_due_key", "_lifetimes", "_log_key", "_node", "_room_key", "_shard", "stored")

    def __init__(self, code: str, node: str, lifetimes: Lifetimes, machine: RoomMachine | None) -> None:
        self._code, self._node, self._lifetimes, self._shard = code, node, lifetimes, shard_of(code)
        self._room_key, self._log_key, self._due_key = keys.room(code), keys.log(code), keys.due(self._shard)
        self.stored = StoredIndexes.of(machine)

    def proposal(self, draft: Draft) -> Proposal:
        hashes = [receipt.own_hash for receipt in draft.receipts if receipt.own_hash]
        if draft.receipts and self.stored.may_have_older_receipts:
            hashes.append(keys.older_receipts(self._code))
        return Proposal(
            room_key=self._room_key,
            log_key=self._log_key,
            expected_head=draft.base.encode(),
            known_seq=draft.base.seq,
            receipts=[receipt.field for receipt in draft.receipts],
            receipt_hashes=hashes,
            tail=draft.tail,
            writes=self._writes(draft),
        )

    def _writes(self, draft: Draft) -> list[Command]:
        machine, commits = draft.machine, draft.commits
        if machine is None:
            return self._erase([]) if draft.refresh else []
        entries = [_encode(commit.entry) for commit in commits]
        receipts = _receipt_fields(commits)
        nodes_before, closed = self.stored.nodes, machine.state.closed
        snapshot = b"" if closed else machine.tree.snapshot

        writes: list[Command] = []
        if commits and not closed:
            writes += self._set_old_receipts_aside(machine)
            writes += self._save(commits[-1].entry.head, snapshot, receipts, entries)
        writes += self._tapes(commits)  # Before a match's end, which sets how long its tape is kept.
        for commit in commits:
            if commit.change.room_changed:
                writes += self._side_effects(commit)
        if closed:
            writes += self._erase(receipts) + self._erase_indexes(machine.state)
        elif draft.due is not None:
            writes += self._update_indexes(machine, draft, draft.due)
        if commits and (listeners := (nodes_before | self.stored.nodes) - {self._node}):
            writes += self._publish(listeners, entries, snapshot)
        return writes

    def _set_old_receipts_aside(self, machine: RoomMachine) -> list[Command]:
        """A hash's fields cannot expire. So once a period the hash is renamed, and that copy expires."""
        stored, period = self.stored, receipt_period_of(machine)
        former, stored.receipt_period = stored.receipt_period or 0, period
        if period == former:
            return []
        stored.renew_at = 0
        older = keys.older_receipts(self._code)
        return [
            ("UNLINK", older),
            ("RENAME", self._room_key, older),
            ("HDEL", older, "head", "snapshot"),
            ("EXPIRE", older, RECEIPT_SECONDS),
        ]

    def _save(self, head: Head, snapshot: bytes, receipts: list[str], entries: list[bytes]) -> list[Command]:
        writes: list[Command] = [
            ("HSET", self._room_key, "head", head.encode(), "snapshot", snapshot, *receipts),
            ("RPUSH", self._log_key, *entries),
        ]
        if head.seq > LOG_LENGTH and head.seq % _TRIM_EVERY < len(entries):
            writes.append(("LTRIM", self._log_key, -LOG_LENGTH, -1))
        return writes

    def _tapes(self, commits: Sequence[Commit]) -> list[Command]:
        tapes: dict[str, bytes] = {}
        for commit in commits:
            if (taped := commit.change.taped) is not None:
                tapes[taped.replay] = tapes.get(taped.replay, b"") + taped.step
        return [("APPEND", keys.tape(replay), steps) for replay, steps in tapes.items()]

    def _side_effects(self, commit: Commit) -> list[Command]:
        """Chat lines, a finished match, and the receipt for a new room."""
        change, receipt = commit.change, commit.receipt
        writes: list[Command] = []
        for event in change.events:
            if isinstance(event, Said):
                chat = keys.chat(self._code)
                writes += [("RPUSH", chat, _encode((CHAT_VERSION, event))), ("LTRIM", chat, -CHAT_LENGTH, -1)]
                writes += self._keep(chat)
        if change.record is not None:
            writes += finish_match(change.record, self._lifetimes.replay)
            if self._lifetimes.webhook:
                record = change.record
                writes += outbox.report_match(record.replay, self._code, _encode(record), record.ended)
        if receipt is not None and receipt.own_hash is not None:
            writes.append(("HSET", receipt.own_hash, receipt.field, self._code))
            writes.append(("EXPIRE", receipt.own_hash, receipt.seconds))
        return writes

    def _update_indexes(self, machine: RoomMachine, draft: Draft, due: int) -> list[Command]:
        stored, state = self.stored, machine.state
        writes: list[Command] = []
        if draft.refresh or due != stored.due:
            stored.due = due
            writes.append(("ZADD", self._due_key, str(due), self._code))
        if any(commit.change.room_changed for commit in draft.commits):
            nodes, listing = nodes_of(machine), listing_of(machine)
            writes += self._presence(came=nodes - stored.nodes, went=stored.nodes - nodes)
            if listing != stored.listing:
                writes += self._unlist(state) if listing is None else self._list(state, listing)
            stored.nodes, stored.listing = nodes, listing
        if draft.refresh or draft.now >= stored.renew_at:
            stored.renew_at, stored.renewed_tape = draft.now + RENEW_MS, None
            writes += self._keep(self._room_key, self._log_key, keys.chat(self._code), self._due_key)
            writes += self._presence(came=stored.nodes & {self._node}, went=())
        recording = state.recording
        if recording is not None and recording.steps and recording.replay != stored.renewed_tape:
            stored.renewed_tape = recording.replay
            writes += self._keep(keys.tape(recording.replay))
        if self._lifetimes.webhook and recording is not None and recording.replay != stored.watched:
            stored.watched = recording.replay
            writes += outbox.watch_match(recording.replay, self._code, draft.now, self._lifetimes.room)
        return writes

    def _erase(self, receipts: list[str]) -> list[Command]:
        """The room's receipts outlast it."""
        writes: list[Command] = [("HSET", self._room_key, *receipts)] if receipts else []
        return [
            *writes,
            ("HDEL", self._room_key, "head", "snapshot"),
            ("EXPIRE", self._room_key, RECEIPT_SECONDS, "LT"),
            ("DEL", self._log_key, keys.chat(self._code)),
            ("ZREM", self._due_key, self._code),
        ]

    def _erase_indexes(self, state: RoomState) -> list[Command]:
        writes = self._presence(came=(), went=self.stored.nodes)
        if not state.private:
            writes += self._unlist(state)
        if state.recording is not None:
            writes.append(("DEL", keys.tape(state.recording.replay)))
        return writes

    def _publish(self, nodes: Iterable[str], entries: list[bytes], snapshot: bytes) -> list[Command]:
        news = _encode(News(ENTRY_VERSION, self._code, [msgspec.Raw(entry) for entry in entries], snapshot))
        return [("SPUBLISH", keys.node_channel(self._shard, node), news) for node in nodes]

    def _presence(self, came: Iterable[str], went: Iterable[str]) -> list[Command]:
        writes: list[Command] = [("SREM", keys.presence(self._shard, node), self._code) for node in went]
        for node in came:
            key = keys.presence(self._shard, node)
            writes += [("SADD", key, self._code), *self._keep(key)]
        return writes

    def _list(self, state: RoomState, listing: bytes) -> list[Command]:
        directory, listings = keys.directory(self._shard), keys.listings(self._shard)
        return [
            ("ZADD", directory, 0, _place_in_list(state)),
            ("HSET", listings, self._code, listing),
            *self._keep(directory, listings),
            self._announce_listing(),
        ]

    def _unlist(self, state: RoomState) -> list[Command]:
        return [
            ("ZREM", keys.directory(self._shard), _place_in_list(state)),
            ("HDEL", keys.listings(self._shard), self._code),
            self._announce_listing(),
        ]

    def _announce_listing(self) -> Command:
        return "SPUBLISH", keys.list_channel(self._shard), LIST_CHANGED

    def _keep(self, *kept: str) -> list[Command]:
        return [("EXPIRE", key, self._lifetimes.room) for key in kept]


def _receipt_fields(commits: Sequence[Commit]) -> list[str]:
    """Those for the room's own hash: each field, and then its value."""
    fields: list[str] = []
    for commit in commits:
        if commit.receipt is not None and commit.receipt.own_hash is None:
            fields += commit.receipt.field, str(commit.entry.seq)
    return fields


def _place_in_list(state: RoomState) -> str:
    return f"{state.created:014d}:{state.code}"
