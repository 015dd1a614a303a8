"""What an operator can set. Each field is a flag of `sporefield serve`, which says what it means."""

from dataclasses import dataclass, field

from sporefield.room.state import Patience
from sporefield.store.rooms.writes import Lifetimes

DAY = 86_400
LONGEST_OUTAGE = 30 * DAY
"""Stored rooms outlast their idle time by this much, so that no outage expires a match."""


@dataclass(frozen=True)
class Config:
    redis: str
    host: str = "127.0.0.1"
    port: int = 8765
    wait_replicas: int = 0
    rate_limits: bool = True
    trusted_proxy: tuple[str, ...] = ()
    origin: tuple[str, ...] = ()
    chat: bool = True
    page: str | None = None
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = None
    log_format: str = "text"
    log_level: str = "info"
    drain_seconds: float = 2
    ai_workers: int = 1
    idle_room_seconds: float = DAY
    claim_seconds: float = 60
    host_away_seconds: float = 180
    keep_players_days: float = 365
    keep_replays_days: float = 365
    keep_ratings_days: float = 365
    title: str | None = None
    games: tuple[str, ...] = ()
    guests: bool = True
    jwt_secret: str | None = field(default=None, repr=False)
    jwt_keys: str | None = None
    jwt_issuer: str | None = None
    jwt_audience: str | None = None
    sign_in_url: str | None = None
    home_url: str | None = None
    sign_in_seconds: float = DAY
    api_host: str = "127.0.0.1"
    api_port: int | None = None
    api_key: str | None = field(default=None, repr=False)
    webhook: str | None = field(default=None, repr=False)
    webhook_secret: str | None = field(default=None, repr=False)

    @property
    def patience(self) -> Patience:
        return Patience(
            idle=round(self.idle_room_seconds * 1000),
            claim=round(self.claim_seconds * 1000),
            host=round(self.host_away_seconds * 1000),
        )

    @property
    def lifetimes(self) -> Lifetimes:
        return Lifetimes(
            room=round(self.idle_room_seconds) + LONGEST_OUTAGE,
            replay=seconds(self.keep_replays_days),
            webhook=self.webhook is not None,
        )


def seconds(days: float) -> int:
    return max(1, round(days * DAY))
