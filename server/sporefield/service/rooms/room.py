"""One room on one node: a cache of what Redis holds, a queue of jobs, and an audience.

`propose` applies the queue to the cache. Nobody hears of it until Redis has answered, in `conclude`.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Sequence
from functools import partial
from typing import Protocol

from sporefield.engine import Refused
from sporefield.engine.snapshot import NewerSnapshot, UnreadableSnapshot
from sporefield.room.halted import HaltedMachine
from sporefield.room.machine import AiTurn, RoomMachine
from sporefield.service import metrics, timers
from sporefield.service.clock import now_ms
from sporefield.service.refusals import server_failed, store_unreachable
from sporefield.service.rooms.audience import Audience, Viewer
from sporefield.service.rooms.batch import Batch, Outcome
from sporefield.service.rooms.cache import RoomCache, State
from sporefield.service.rooms.crowd import CrowdReporter
from sporefield.service.rooms.failures import RETRY_SECONDS, Failures
from sporefield.service.rooms.jobs import Job
from sporefield.service.rooms.lease import Lease
from sporefield.service.rooms.presence import correct_presence
from sporefield.store.rooms.commit import Accepted, Answer, Failed, Proposal, Rejected
from sporefield.store.rooms.due import LEASE_MS
from sporefield.store.rooms.entries import NO_ROOM, Entry, Head, News, read_entries
from sporefield.store.rooms.writes import Lifetimes

MOST_QUEUED = 4096
PATIENCE_SECONDS = 5.0
"""How long a job is retried while Redis fails, before its sender is told `unavailable`."""
LOCAL_TIMER_MS = 10_000
"""Nearer deadlines get a timer on the node that set them. The scheduler finds the rest, a little later."""
RELOAD_SECONDS = 1.0
DESERTED_RETRY_MS = 300_000
"""How often a halted room is tried while nobody is in it. Anyone who enters has it tried at once."""


class Host(Protocol):
    """All that a room may know of its node."""

    node_id: str
    lifetimes: Lifetimes
    waits_for_replicas: bool
    failures: Failures

    def mark(self, room: LiveRoom) -> None:
        """The room wants a place in the next round trip."""

    def evict(self, room: LiveRoom) -> None:
        """The room has nothing to do, and nobody here follows it."""

    def start_ai(self, code: str, machine: RoomMachine, turn: AiTurn) -> None:
        """Called after every commit for each turn that an AI still owes."""

    def is_locked_out(self, player: str) -> bool:
        """The player's record is out of reach, so they cannot connect."""

    def set_aside(self, code: str) -> None:
        """The room's snapshot is damaged."""


class LiveRoom:
    __slots__ = (
        "_batch",
        "_cache",
        "_check_presence",
        "_crowd",
        "_declined",
        "_host",
        "_news",
        "_queue",
        "_refresh",
        "_timer",
        "audience",
        "code",
    )

    def __init__(self, code: str, host: Host, fresh: bool) -> None:
        """A `fresh` code is assumed not to exist, which saves a round trip when that is true."""
        self.code, self._host = code, host
        self.audience = Audience(code, host.node_id)
        self._cache = RoomCache(code, host.node_id, host.lifetimes)
        if fresh:
            self._cache.adopt(NO_ROOM, b"")
        self._queue: list[Job] = []
        self._batch: Batch | None = None
        """What has been proposed."""
        self._news: list[News] = []
        """Heard while an answer from Redis was awaited."""
        self._crowd: CrowdReporter | None = None
        self._declined: Sequence[tuple[AiTurn, int]] = ()
        self._refresh = self._check_presence = False
        self._timer: asyncio.TimerHandle | None = None

    @property
    def awaited(self) -> bool:
        """Someone on this node is waiting for what it does next."""
        return bool(self._queue or self.audience.players)

    def submit(self, job: Job) -> None:
        if len(self._queue) >= MOST_QUEUED:
            job.refuse(Refused("This room is too busy just now. Try again.", "rate_limited"))
            return
        job.queued_at, job.patience_ends = now_ms(), time.monotonic() + PATIENCE_SECONDS
        self._queue.append(job)
        self._host.mark(self)

    def wake(self) -> None:
        """Something may be due, or may have been missed: check with Redis, and set the due time anew."""
        self._refresh = self._check_presence = True
        self._host.mark(self)

    def unfollow(self, viewer: Viewer) -> None:
        self.audience.remove(viewer)
        self._ask_for_presence_check()

    def hear(self, news: News) -> None:
        """Another node has committed."""
        if self._cache.awaits_redis:
            self._news.append(news)
            return
        entries, known = read_entries(news.entries), self._cache.head.commit
        if entries and entries[-1].commit == known:
            return
        # News is sent before any replica has its commit. A round trip of our own waits for them.
        if not entries or entries[0].parent != known or self._host.waits_for_replicas:
            self.wake()
            return
        for entry in entries:
            self.audience.broadcast(entry)
        room_changed = not news.snapshot or any(entry.dropped is not None for entry in entries)
        self._adopt(entries[-1].head, news.snapshot, room_changed)
        if room_changed:
            self._ask_for_presence_check()

    def propose(self, now: int, lease: Lease) -> Proposal | None:
        """Apply whatever is due, and then the queue."""
        cache = self._cache
        if cache.state is State.UNKNOWN:
            return cache.load()
        if cache.state is State.RELAYING:
            cache.build()
        refresh, self._refresh = self._refresh, False
        batch = self._batch = Batch(
            self.audience, cache.machine, cache.head, now, lease.paused, self._host.failures
        )
        if self._is_for_other_nodes():
            refresh = self._check_presence = False
        else:
            self._catch_up(batch, lease)
            batch.take(self._queue)
        if not batch.outcomes and not refresh:
            self._batch = None
            self._evict_if_idle()
            return None
        if batch.declined:
            self._declined = [*self._declined, *batch.declined]
        due = None
        if batch.machine is not None and (batch.commits or refresh or self._declined):
            due = self._next_due(batch.machine, batch)
        return cache.propose(batch.draft(due, refresh))

    def conclude(self, answer: Answer) -> int:
        """Returns the number of commits made."""
        commits = 0
        if isinstance(answer, Accepted):
            assert self._batch is not None
            commits = len(self._batch.commits)
            self._tell_outcomes(answer)
        elif isinstance(answer, Failed):
            raise answer
        else:
            self._start_again_from(answer)
        self._go_on()
        return commits

    def retry(self) -> None:
        """Redis may or may not have the proposal. Load the room again; receipts will tell."""
        self._requeue_batch()
        self._cache.forget()
        self.give_up_on_old_jobs()
        self._refresh = self._check_presence = True
        self._go_on()

    def give_up_on_old_jobs(self) -> None:
        queue, self._queue, now = self._queue, [], time.monotonic()
        for job in queue:
            if now < job.patience_ends:
                self._queue.append(job)
            else:
                job.refuse(store_unreachable())

    def break_down(self, failure: BaseException, stage: str) -> None:
        """Something failed outside a step. Answer everyone who waits, and start again from Redis."""
        host, machine = self._host, self._cache.machine
        host.failures.report("cannot load or save a room", failure, self.code, machine, stage)
        self._requeue_batch()
        queue, self._queue, self._news = self._queue, [], []
        self._cache.forget()
        self._cancel_timer()
        self._refresh = self._check_presence = False
        refusal = server_failed()
        if isinstance(failure, NewerSnapshot):
            refusal = Refused(f"This server cannot run the room: {failure}", "unavailable")
        elif isinstance(failure, UnreadableSnapshot):
            refusal = Refused("This room's saved state is damaged, so it cannot go on. Sorry.", "not_found")
            self.audience.dismiss("closed")
            host.set_aside(self.code)
        if self.audience.players:
            self._timer = timers.call_later(RELOAD_SECONDS, self._ring)
        self._evict_if_idle()
        for job in queue:
            job.refuse(refusal)

    def _is_for_other_nodes(self) -> bool:
        """This build cannot run it, and nobody here needs it. It must not halt it for those who can."""
        machine = self._cache.machine
        if not isinstance(machine, HaltedMachine) or machine.state.extras.halt or self.awaited:
            return False
        nodes = {node for member in machine.state.members.values() for node in member.nodes}
        return bool(nodes) and self._host.node_id not in nodes

    def _catch_up(self, batch: Batch, lease: Lease) -> None:
        """Downtime, overdue deadlines, and who is connected here."""
        check_presence, self._check_presence = self._check_presence, False
        if batch.machine is None:
            return
        batch.catch_up()
        if batch.overdue:
            batch.fire_deadlines(partial(self._is_kept_out, lease), self._queue)
        if check_presence:
            self._report_crowd(batch)
            arriving = {job.arriving.player for job in batch.jobs() + self._queue if job.arriving}
            self._check_presence |= not correct_presence(batch, lease, self.audience, arriving)

    def _report_crowd(self, batch: Batch) -> None:
        assert batch.machine is not None
        state = batch.machine.state
        if self._crowd is None and not self.audience.players.keys() <= state.members.keys():
            self._crowd = CrowdReporter(self.audience, self._ask_for_presence_check)
        if self._crowd is None or state.closed:
            return
        if batch.outcomes:  # One of them may send someone away, who is still in the audience until then.
            self._check_presence = True
        else:
            batch.step("presence", partial(self._crowd.report, batch.now))

    def _ask_for_presence_check(self) -> None:
        self._check_presence = True
        self._host.mark(self)

    def _is_kept_out(self, lease: Lease, player: str, nodes: Sequence[str]) -> bool:
        return not lease.suspects.isdisjoint(nodes) if nodes else self._host.is_locked_out(player)

    def _next_due(self, machine: RoomMachine, batch: Batch) -> int:
        if isinstance(machine, HaltedMachine):
            watched = any(member.nodes for member in machine.state.members.values())
            return min(
                machine.due, batch.now + (round(RETRY_SECONDS * 1000) if watched else DESERTED_RETRY_MS)
            )
        # This node starts on an AI's turn at once. The due time is for another, should this one die.
        if machine.has_ai and (turns := self._owed_turns(machine, batch.head.seq)):
            return min(machine.due, batch.now + machine.ai_pause(turns[0], batch.now) + LEASE_MS)
        return machine.due

    def _tell_outcomes(self, answer: Accepted) -> None:
        batch, self._batch = self._batch, None
        assert batch is not None
        history, all_told = read_entries(answer.tail) if answer.tail else [], True
        for outcome in batch.outcomes:
            try:
                self._tell(outcome, history)
            except Exception as failure:
                cause, all_told = outcome.job or "update", False
                self._host.failures.report(
                    "cannot tell of a change", failure, self.code, batch.machine, cause
                )
                if outcome.job is not None:
                    outcome.job.refuse(server_failed())
        if self._crowd is not None:
            if any(commit.change.for_members for commit in batch.commits):
                self._crowd.confirm()
            self._check_presence |= any(commit.change.room_changed for commit in batch.commits)
        for commit in batch.commits:
            if commit.change.record is not None:
                metrics.matches.labels(commit.change.record.game).inc()
        machine = batch.machine
        if machine is None or machine.state.closed:
            self._adopt(NO_ROOM, b"")
        else:
            self._cache.confirm(batch.head, machine)
            if not all_told:
                self._check_presence = True
                self.audience.resync(machine, batch.head)
            self._set_timer(machine, batch.now)
            self._start_ai(machine)

    def _tell(self, outcome: Outcome, history: list[Entry]) -> None:
        job, entry = outcome.job, outcome.entry
        if entry is not None:
            history.append(entry)
        if job is None:
            assert entry is not None
            self.audience.broadcast(entry)
        elif outcome.refusal is not None:
            job.refuse(outcome.refusal)
        else:
            job.succeed(self.audience, entry, history)
            if entry is None and job.leaving is not None and job.leaving in self.audience.players:
                self._dismiss_from_crowd(job.leaving)
            if job.arriving is not None and (job.arriving.closed or entry is None):
                self._check_presence = True

    def _dismiss_from_crowd(self, player: str) -> None:
        if self._crowd is not None:
            self._crowd.note_leaving(player)
        self.audience.dismiss("left", player)
        self._check_presence = True

    def _start_again_from(self, answer: Rejected) -> None:
        """Answer the requests that had been answered before, and queue the others again."""
        batch, self._batch = self._batch, None
        known, head = self._cache.head, Head.decode(answer.head)
        if batch is not None:
            receipts = zip(batch.keyed.values(), answer.receipts, strict=True)
            repeated = {job: value.decode() for job, value in receipts if value}
            self._queue[:0] = [job for job in batch.jobs() if job not in repeated]
            for job, value in repeated.items():
                job.repeat(value)
            if batch.commits and head.commit != known.commit:
                metrics.commit_conflicts.inc()

        missed = read_entries(answer.missed)
        unbroken = head.commit == known.commit or (bool(missed) and missed[0].parent == known.commit)
        if unbroken:
            for entry in missed:
                self.audience.broadcast(entry)
        self._adopt(head, answer.snapshot)
        if not unbroken and self.audience.players:
            self._cache.build()
            if self._cache.machine is not None:
                metrics.resyncs.inc()
                self.audience.resync(self._cache.machine, head)
        self._refresh = self._check_presence = True

    def _adopt(self, head: Head, snapshot: bytes, room_changed: bool = True) -> None:
        self._cache.adopt(head, snapshot, room_changed)
        self._declined = ()
        self._cancel_timer()
        if not snapshot:
            self.audience.dismiss("closed")

    def _requeue_batch(self) -> None:
        batch, self._batch = self._batch, None
        if batch is not None:
            self._queue[:0] = batch.jobs()

    def _start_ai(self, machine: RoomMachine) -> None:
        if machine.has_ai:
            seq = self._cache.head.seq
            self._declined = [declined for declined in self._declined if declined[1] == seq]
            for turn in self._owed_turns(machine, seq):
                self._host.start_ai(self.code, machine, turn)

    def _owed_turns(self, machine: RoomMachine, seq: int) -> list[AiTurn]:
        return [turn for turn in machine.ai_turns() if (turn, seq) not in self._declined]

    def _set_timer(self, machine: RoomMachine, now: int) -> None:
        self._cancel_timer()
        due = self._cache.stored_due
        if due is not None and machine.due <= due and due - now < LOCAL_TIMER_MS:
            self._timer = timers.call_later((due - now_ms() + 1) / 1000, self._ring)

    def _cancel_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _ring(self) -> None:
        self._timer = None
        self.wake()

    def _go_on(self) -> None:
        heard, self._news = self._news, []
        for news in heard:
            self.hear(news)
        if self._queue or self._refresh or self._check_presence:
            self._host.mark(self)
        else:
            self._evict_if_idle()

    def _evict_if_idle(self) -> None:
        if not self.awaited and self._timer is None and not (self._crowd and self._crowd.waiting):
            self._host.evict(self)
