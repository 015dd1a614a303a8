"""One room's part of one round trip: changes applied to the cached room, and not yet told to anyone.

All of a room's steps are taken here, so this is the boundary for whatever its game raises. That may be any
`BaseException`, even `SystemExit`.
"""

import logging
import time
from collections.abc import Callable

import msgspec

from sporefield.engine import Refused
from sporefield.room.excuses import KeptOut, wait_for_player
from sporefield.room.halted import HaltedMachine
from sporefield.room.machine import AiTurn, Change, RoomMachine
from sporefield.service import metrics
from sporefield.service.rooms.ai import play_quickly
from sporefield.service.rooms.audience import Audience
from sporefield.service.rooms.failures import Failures
from sporefield.service.rooms.jobs import Current, Job
from sporefield.service.watchdog import Overrun, watchdog
from sporefield.store.rooms.entries import Entry, Head, entry_after
from sporefield.store.rooms.writes import Commit, Draft

log = logging.getLogger(__name__)

MOST_COMMITS = 64
MOST_OUTCOMES = 256
"""Refusals too. This bounds every list that the commit script gets for a room."""

Step = Callable[[RoomMachine], Change | None]


class Outcome(msgspec.Struct, frozen=True, gc=False):
    """What to tell, if Redis accepts the batch."""

    job: Job | None
    """None for a change that no request waits for, such as a deadline's."""
    entry: Entry | None = None
    refusal: Refused | None = None


class Batch:
    def __init__(
        self,
        audience: Audience,
        machine: RoomMachine | None,
        head: Head,
        now: int,
        paused: int,
        failures: Failures,
    ) -> None:
        """`paused` is all the store's downtime so far."""
        self.machine, self.head, self._base, self.now = machine, head, head, now
        self._audience, self._code, self._paused, self._failures = audience, audience.code, paused, failures
        audience.expected = 0
        self.commits: list[Commit] = []
        self.outcomes: list[Outcome] = []
        """In the order in which they will be told."""
        self.keyed: dict[str, Job] = {}
        """The jobs that have a receipt, by its field."""
        self.declined: list[tuple[AiTurn, int]] = []
        """AI turns that had nothing to do, each with the `seq` at which that was so."""
        self._tail = 0

    @property
    def full(self) -> bool:
        return len(self.commits) >= MOST_COMMITS or len(self.outcomes) >= MOST_OUTCOMES

    @property
    def overdue(self) -> bool:
        machine = self.machine
        return machine is not None and machine.due <= self.now and not machine.state.closed

    def jobs(self) -> list[Job]:
        return [outcome.job for outcome in self.outcomes if outcome.job is not None]

    def catch_up(self) -> None:
        """Allow for downtime, and halt or resume the room according to whether this build can run it."""
        machine = self.machine
        if isinstance(machine, HaltedMachine) and machine.failure and not machine.state.extras.halt:
            self._halt(machine.failure, "load")
        if machine is not None and self._room().state.paused != self._paused:
            self.step("downtime", lambda machine: machine.allow_for_downtime(self._paused))
        if isinstance(self.machine, HaltedMachine) and self._failures.rested(self._code):
            self._try_to_resume(self.machine)

    def fire_deadlines(self, kept_out: KeptOut, queue: list[Job]) -> None:
        """A job that reached this node before a deadline goes before it, however long it has had to wait."""
        while self.overdue and not self.full:
            due = self._room().due
            if not queue or queue[0].queued_at >= due:
                self.step("deadline", lambda m: wait_for_player(m, self.now, kept_out) or m.expire(self.now))
            elif not self._take_first(queue, due - 1):
                return

    def take(self, queue: list[Job]) -> None:
        """Apply the first jobs of the queue, as many as can share this batch."""
        while queue and not self.full and not self.overdue and self._take_first(queue, self.now):
            pass

    def step(self, action: str, step: Step) -> None:
        """Take a step that no request waits for. If the game fails on it, the room is halted instead."""
        try:
            with watchdog:
                change = step(self._room())
        except BaseException as failure:
            if isinstance(self.machine, HaltedMachine):
                raise
            self._halt(failure, action)
        else:
            if change is not None:
                self._add_unasked(change)

    def draft(self, due: int | None, refresh: bool) -> Draft:
        receipts = [job.receipt for job in self.keyed.values() if job.receipt is not None]
        return Draft(self._base, self.machine, self.commits, receipts, self._tail, self.now, due, refresh)

    def _take_first(self, queue: list[Job], now: int) -> bool:
        job = queue[0]
        if job.receipt is not None:
            if job.receipt.field in self.keyed:  # A retry must find the first try's receipt in Redis.
                return False
            self.keyed[job.receipt.field] = job
        outcome = self._apply(job, now)
        self.outcomes.append(outcome)
        del queue[0]
        return True

    def _apply(self, job: Job, now: int) -> Outcome:
        try:
            with watchdog:
                effect = job.apply(Current(self.machine, self.head, now, self._audience))
        except Refused as refusal:
            return Outcome(job, refusal=refusal.with_traceback(None))
        except BaseException as failure:
            # A player could repeat an endless action, and each time hold up the node.
            halts = job.vital or isinstance(failure, Overrun)
            if halts and self.machine is not None and not isinstance(self.machine, HaltedMachine):
                self._halt(failure, job)
                return self._apply(job, now)
            self._failures.report("a room's code failed", failure, self._code, self.machine, job)
            sorry = Refused("The game failed on that, through no fault of yours. Nothing has changed.")
            return Outcome(job, refusal=sorry)
        self.machine = effect.opened or self.machine
        self._tail = max(self._tail, effect.tail)
        if effect.declined is not None:
            self.declined.append((effect.declined, self.head.seq))
        return Outcome(job, None if effect.change is None else self._add(effect.change, job))

    def _halt(self, failure: BaseException, cause: Job | str) -> None:
        failed = self._room()
        self._failures.report("a game failed, so its room is halted", failure, self._code, failed, cause)
        self._failures.rest(self._code, failure)
        metrics.halts.inc()
        self.machine = halted = HaltedMachine(failed.tree.snapshot, failed.views, failure)
        self._add_unasked(halted.halt(self.now, self._paused))

    def _try_to_resume(self, halted: HaltedMachine) -> None:
        started = time.thread_time()
        try:
            with watchdog:
                machine, changes = halted.resume(self.now)
                for turn in machine.ai_turns():  # On a copy, to see that the room would not halt again.
                    level = machine.room.game.levels[turn.level].fallback or turn.level
                    play_quickly(RoomMachine.restore(machine.tree.snapshot), turn, level, self.now)
        except BaseException as failure:
            self._failures.rest(self._code, failure, time.thread_time() - started)
            return
        log.info("a halted room runs again", extra={"room": self._code, "game": machine.state.game})
        self.machine = machine
        for change in changes:
            self._add_unasked(change)

    def _room(self) -> RoomMachine:
        assert self.machine is not None
        return self.machine

    def _add_unasked(self, change: Change) -> None:
        self.outcomes.append(Outcome(None, self._add(change, None)))

    def _add(self, change: Change, job: Job | None) -> Entry:
        for decoy in change.decoys:
            self._add_unasked(decoy)
        player, key, receipt = (None, None, None) if job is None else (job.player, job.key, job.receipt)
        entry = entry_after(self.head, change, player, key)
        self.head = entry.head
        self.commits.append(Commit(change, entry, receipt))
        return entry
