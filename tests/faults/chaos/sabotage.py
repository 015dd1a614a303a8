"""`python -m tests.faults.chaos.sabotage FLAW serve ...`: a node whose write path is broken on purpose."""

import asyncio
import itertools
import sys

from sporefield.cli import main
from sporefield.service.rooms import batch, committer
from sporefield.service.rooms.audience import Audience
from sporefield.service.rooms.room import LiveRoom
from sporefield.site.backend.receiver import Receiver
from sporefield.store.rooms.commit import Accepted
from sporefield.store.rooms.writes import RoomWriter
from sporefield.store.site import webhooks

_turns = itertools.cycle([False] * 6 + [True])
_counts = itertools.count()


def now_and_then():
    return next(_turns)


def wrap(owner, name, wrapper):
    real = getattr(owner, name)
    setattr(owner, name, lambda *args, **more: wrapper(real, *args, **more))


def answer_without_saving():
    async def commit(real, *args):
        *_, proposals = args
        if all(proposal.writes and not proposal.tail for proposal in proposals) and now_and_then():
            return [Accepted()] * len(proposals)
        return await real(*args)

    wrap(committer, "commit", commit)


def forget_keys():
    wrap(batch, "Commit", lambda real, change, entry, receipt: real(change, entry, None))


def ignore_other_nodes():
    """The last writer wins: each proposal expects whatever head Redis has."""

    async def commit(real, store, group, *args):
        *middle, proposals = args
        forced = [
            proposal._replace(
                expected_head=await store.call(group[0], "HGET", proposal.room_key, "head") or b""
            )
            if proposal.writes
            else proposal
            for proposal in proposals
        ]
        return await real(store, group, *middle, forced)

    wrap(committer, "commit", commit)


def skip_broadcasts():
    wrap(Audience, "broadcast", lambda real, *args: None if now_and_then() else real(*args))


def publish_secrets():
    def entry_after(real, parent, change, *rest):
        change.patch = change.patch + [step for patch in change.private.values() for step in patch]
        return real(parent, change, *rest)

    wrap(batch, "entry_after", entry_after)


def lose_tape():
    wrap(RoomWriter, "_tapes", lambda real, writer, commits: real(writer, commits) * now_and_then())


def let_failures_out():
    """There is no boundary round a room."""

    def fail(real, *args):
        raise next(arg for arg in args if isinstance(arg, BaseException))

    wrap(batch.Batch, "_halt", fail)
    wrap(LiveRoom, "break_down", fail)
    # A slower round trip is shared by more rooms, as on a busy node.
    wrap(committer, "commit", lambda real, *args: _slowly(real(*args)))


async def _slowly(call):
    await asyncio.sleep(0.05)
    return await call


def wait_for_nobody():
    wrap(batch, "wait_for_player", lambda real, *args: None)


def never_retry():
    """The webhook forgets a result after one attempt, however that went."""
    wrap(webhooks, "note_failure", lambda real, store, replay, *rest: webhooks.forget(store, replay))


def rewrite_results():
    """Each attempt of the webhook has a body of its own."""
    wrap(Receiver, "post", lambda real, self, name, body: real(self, name, body + b" " * next(_counts)))


FLAWS = (
    answer_without_saving,
    forget_keys,
    ignore_other_nodes,
    skip_broadcasts,
    publish_secrets,
    lose_tape,
    let_failures_out,
    wait_for_nobody,
    never_retry,
    rewrite_results,
)

if __name__ == "__main__":
    {flaw.__name__: flaw for flaw in FLAWS}[sys.argv.pop(1)]()
    main()
