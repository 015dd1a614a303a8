"""Rates and counts for each connection, player and address. They are kept by each node, in memory."""

import time
from collections import Counter
from dataclasses import dataclass

from sporefield.engine import Refused

CONNECTIONS_PER_ADDRESS = 512
CONNECTIONS_PER_PLAYER = 32
ROOMS_PER_PLAYER = 200
ROOMS_PER_ADDRESS = 5000


@dataclass(frozen=True, eq=False)
class Rate:
    """`burst` at once, and then `per_second`."""

    burst: int
    per_second: float
    complaint: str

    def refusal(self) -> Refused:
        return Refused(self.complaint, "rate_limited")


REQUESTS = Rate(200, 40, "You are sending requests too fast. Slow down a little.")
ADDRESS_REQUESTS = Rate(8000, 2000, "Too many requests are coming from your network. Wait a moment.")
CONNECTING = Rate(2000, 50, "Too many connections are being opened from your network. Wait a moment.")
NEW_PLAYERS = Rate(300, 1, "Too many new players have come from your network. Try again in a minute.")
PLAYER_CREATES = Rate(20, 1 / 5, "You are opening rooms too fast. Try again in a few seconds.")
ADDRESS_CREATES = Rate(300, 1, "Too many rooms are being opened from your network. Try again in a minute.")
MISSES = Rate(120, 1 / 4, "Too many wrong codes have been tried from your network. Try again in a minute.")
CHAT = Rate(8, 1 / 1.5, "You are chatting too fast. Wait a moment.")
LOOKUPS = Rate(60, 4, "You are asking for lists too often. Wait a moment.")
HEAVY = Rate(12, 1 / 2, "You are asking for hints, replays or analysis too fast. Wait a few seconds.")
ADDRESS_HEAVY = Rate(
    200, 5, "Too many hints and replays are being asked for from your network. Wait a moment."
)
QUERY_MILLISECONDS = Rate(1000, 200, "Your network is asking for too many previews. Wait a moment.")
"""Of the event loop's own time."""
RENAMES = Rate(10, 1 / 10, "You are changing your name too often. Try again in a few seconds.")
TRANSFERS = Rate(10, 1 / 10, "You are making codes too fast. Try again in a few seconds.")
TRANSFER_TRIES = Rate(120, 1 / 4, "Too many codes have been tried from your network. Try again in a minute.")
QUEUEING = Rate(20, 1 / 2, "You are asking for quick matches too fast. Wait a moment.")


class Limits:
    def __init__(self, enabled: bool) -> None:
        self.enabled = enabled
        # A token bucket as one number: the time at which it will be full again.
        self._full_at: dict[tuple[Rate, object], float] = {}
        self._connections: Counter[str] = Counter()

    def allows(self, rate: Rate, who: object, spend: bool = True) -> bool:
        if not self.enabled:
            return True
        now = time.monotonic()
        full_at = max(self._full_at.get((rate, who), now), now) + 1 / rate.per_second
        if (full_at - now) * rate.per_second > rate.burst + 1e-6:
            return False
        if spend:
            self._full_at[rate, who] = full_at
        return True

    def spend(self, rate: Rate, who: object) -> None:
        if not self.allows(rate, who):
            raise rate.refusal()

    def charge(self, rate: Rate, who: object, amount: float = 1) -> None:
        """For what is known only afterwards. It runs into debt, so sending many at once gains nothing."""
        if self.enabled:
            now = time.monotonic()
            self._full_at[rate, who] = (
                max(self._full_at.get((rate, who), now), now) + amount / rate.per_second
            )

    def cap(self, count: int) -> int:
        """0 stands for no limit."""
        return count if self.enabled else 0

    def admit(self, address: str) -> str | None:
        """Count a connection until `release`, or say why not."""
        if self.enabled and self._connections[address] >= CONNECTIONS_PER_ADDRESS:
            return f"Your network already has {CONNECTIONS_PER_ADDRESS} connections to this server."
        if not self.allows(CONNECTING, address):
            return CONNECTING.complaint
        self._connections[address] += 1
        return None

    def release(self, address: str) -> None:
        self._connections[address] -= 1
        if not self._connections[address]:
            del self._connections[address]

    def forget_full_buckets(self) -> None:
        now = time.monotonic()
        self._full_at = {bucket: at for bucket, at in self._full_at.items() if at > now}
