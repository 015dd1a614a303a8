"""Every reason for which a node may be unready. Each has its own log line, and its own value of a metric."""

import logging
from collections.abc import Mapping
from functools import partial
from weakref import WeakSet

from sporefield.service import metrics
from sporefield.store.errors import Cause

log = logging.getLogger(__name__)

DRAINING, DEAF, FILES = "draining", "deaf", "files"

WORDS: dict[str, str] = {
    Cause.UNREACHABLE: "Redis cannot be reached",
    Cause.READ_ONLY: "Redis has become a read-only replica, so this node is connecting again",
    Cause.RIGHTS: "Redis refuses this user; `sporefield doctor` lists the rights that it lacks",
    Cause.DISK: "Redis cannot write to its disk, which may be full",
    Cause.REPLICAS: "Redis has too few replicas to take a write",
    Cause.MIGRATING: "Redis is moving a slot to another server",
    Cause.CLUSTER_DOWN: "Redis says that its cluster is down",
    Cause.REFUSED: "Redis refuses a heartbeat",
    DEAF: "this node cannot hear other nodes through Redis's channels",
    FILES: "this process has reached its limit of open files; raise `ulimit -n` or LimitNOFILE",
    DRAINING: "draining",
}


class Readiness:
    def __init__(self) -> None:
        self.reasons: Mapping[str, str] = {}
        _all.add(self)

    def close(self) -> None:
        _all.discard(self)

    @property
    def trouble(self) -> str | None:
        """For /readyz, which anyone may read. Details such as Redis's address go only to the log."""
        return "; ".join(WORDS[reason] for reason in self.reasons) or None

    def update(self, reasons: Mapping[str, str]) -> None:
        """`reasons` has every reason that holds now, with its detail."""
        for reason in reasons.keys() - self.reasons.keys():
            if reason != DRAINING:  # Whoever stops the node says so.
                log.warning(
                    "not ready: %s", WORDS[reason], extra={"reason": reason, "detail": reasons[reason]}
                )
        if self.reasons and not reasons:
            log.info("ready again")
        self.reasons = reasons


_all = WeakSet[Readiness]()
"""Metrics count for the whole process, which may hold several nodes."""


def _holds(reason: str) -> bool:
    return any(reason in readiness.reasons for readiness in list(_all))


for _reason in WORDS:
    metrics.unready.labels(_reason).set_function(partial(_holds, _reason))
