"""Prometheus metrics. Labels never hold a user's text."""

from functools import partial

import prometheus_client

registry = prometheus_client.CollectorRegistry()
"""Not the library's global one, which belongs to whatever program runs the node."""
Counter = partial(prometheus_client.Counter, registry=registry)
Gauge = partial(prometheus_client.Gauge, registry=registry)
Histogram = partial(prometheus_client.Histogram, registry=registry)

_FAST = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5)

connections = Gauge("sporefield_connections", "Open websockets.")
rooms = Gauge("sporefield_rooms", "Rooms that this node has in its cache.")
ready = Gauge("sporefield_ready", "1 while /readyz answers 200.")
unready = Gauge("sporefield_unready", "1 for each reason that keeps /readyz from answering 200.", ["reason"])
lost_shards = Gauge("sporefield_lost_shards", "Shards that this node cannot use, whose rooms are paused.")
clock_error = Gauge("sporefield_clock_error_seconds", "How far the wall clock is from the site's time.")
store_full = Gauge("sporefield_store_full", "1 while new rooms are refused because Redis is nearly full.")
commits = Counter("sporefield_commits", "Commits that this node made.")
commit_seconds = Histogram("sporefield_commit_seconds", "Round trips of the commit script.", buckets=_FAST)
commit_conflicts = Counter("sporefield_commit_conflicts", "Proposals that another node's commit overtook.")
store_errors = Counter("sporefield_store_errors", "Commits and heartbeats that Redis failed.")
resyncs = Counter("sporefield_resyncs", "Times that a room's viewers got a whole state in place of updates.")
game_errors = Counter("sporefield_game_errors", "Exceptions in a game's or a room's code.")
halts = Counter("sporefield_halted_rooms", "Times that a room was halted because its game failed.")
task_restarts = Counter("sporefield_task_restarts", "Background tasks that failed, and were started again.")
matches = Counter("sporefield_matches", "Matches that ended on this node.", ["game"])
loop_lag_seconds = Histogram("sporefield_loop_lag_seconds", "How late the event loop wakes.", buckets=_FAST)
ai_seconds = Histogram("sporefield_ai_seconds", "Time that an AI took to move.", ["level"], buckets=_FAST)
ai_fallbacks = Counter("sporefield_ai_fallbacks", "Moves that a fallback level made.", ["reason"])
list_pushes = Counter("sporefield_list_pushes", "Lists sent to connections that follow them.", ["list"])
key_failures = Counter("sporefield_jwt_key_failures", "Times that the keys of --jwt-keys could not be read.")
refusals = Counter("sporefield_refusals", "Requests that got an error.", ["code"])
dropped = Counter("sporefield_dropped_connections", "Connections ended for breaking a limit.", ["reason"])
webhook_backlog = Gauge(
    "sporefield_webhook_backlog", "Results that the webhook has not delivered.", ["state"]
)
webhook_oldest = Gauge("sporefield_webhook_oldest_seconds", "The age of the oldest of those results.")
webhook_attempts = Counter("sporefield_webhook_attempts", "Attempts to deliver a result.", ["outcome"])
webhook_dropped = Counter(
    "sporefield_webhook_dropped", "Results dropped from the backlog, as too many or too old."
)
api_requests = Counter("sporefield_api_requests", "Requests to the API.", ["status"])

# A series that appears only with its first increment hides that increment from `increase()`.
for _reason in ("died", "hung", "overloaded", "error", "illegal"):
    ai_fallbacks.labels(_reason)
for _code in ("unavailable", "rate_limited"):
    refusals.labels(_code)
for _reason in ("flood", "no_hello", "silent", "slow_reader", "too_many"):
    dropped.labels(_reason)
for _state in ("waiting", "given_up"):
    webhook_backlog.labels(_state)
for _outcome in ("delivered", "failed"):
    webhook_attempts.labels(_outcome)
for _status in ("201", "401", "500", "503"):
    api_requests.labels(_status)
