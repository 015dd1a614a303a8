"""The site's time, as rooms and clients count it: milliseconds since 1970, which never go back.

Heartbeats tell it, and between them this process counts on by its monotonic clock. So it does not matter what
this machine's wall clock does.
"""

import time
from contextvars import ContextVar
from dataclasses import dataclass, field

from sporefield.store.rooms.leases import STEADY_RATE

_MS_A_SECOND = 1000 * STEADY_RATE


def wall_ms() -> int:
    return time.time_ns() // 1_000_000


@dataclass
class _Count:
    start: float = field(default_factory=lambda: wall_ms() - time.monotonic() * _MS_A_SECOND)
    known: bool = False


_OF_PROCESS = _Count()
_count = ContextVar("site_clock", default=_OF_PROCESS)


class _SiteClock:
    @property
    def known(self) -> bool:
        """Until it is, this machine's wall clock stands in."""
        return _count.get().known

    def now_ms(self) -> int:
        return int(_count.get().start + time.monotonic() * _MS_A_SECOND)

    def follow(self, site_ms: int) -> None:
        """The site's time is at least this."""
        count, start = _count.get(), site_ms - time.monotonic() * _MS_A_SECOND
        count.start, count.known = max(start, count.start) if count.known else start, True

    def start_afresh(self) -> None:
        """For this task and all that it begins. Another node in the process may serve another site."""
        _count.set(_Count())


site_clock = _SiteClock()
now_ms = site_clock.now_ms
