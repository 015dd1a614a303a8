"""Every setting of `sporefield serve`, which `sporefield.server.serve` takes too."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from sporefield.config import Config
from sporefield.web.settings.flags import (
    F,
    FiniteRange,
    Name,
    data_option,
    memory_size,
    names,
    redis_option,
    setting,
    site_title,
)

_PORT = click.IntRange(0, 65535)
_SECONDS = FiniteRange(0, 10**8, min_open=True)
_DAYS = FiniteRange(0, 36_500, min_open=True)


def default_ai_workers() -> int:
    return min(4, max(1, (os.cpu_count() or 1) - 1))


_SETTINGS = [
    setting("--host", "The address to listen on; 0.0.0.0 lets other devices in."),
    setting("--port", "The port of the page, the socket and the health checks.", type=_PORT),
    redis_option,
    data_option,
    setting(
        "--max-memory",
        "The private Redis's memory, such as 2GB; by default half of the machine's or container's.",
        type=memory_size,
        metavar="SIZE",
    ),
    setting(
        "--workers",
        "Processes that share the port, each on a core.",
        type=click.IntRange(1, 256),
        default=1,
    ),
    setting(
        "--wait-replicas", "Replicas that must have a move before anyone hears of it.", type=click.IntRange(0)
    ),
    setting(
        "--rate-limits/--no-rate-limits",
        "Limits on rates and for each address and player; off for load tests.",
    ),
    setting(
        "--trusted-proxy",
        "A proxy's address or network, whose forwarded addresses are believed. Repeatable.",
        multiple=True,
    ),
    setting(
        "--origin",
        "Another site whose pages may connect, such as https://example.org. Repeatable.",
        multiple=True,
    ),
    setting("--chat/--no-chat", "Chat in rooms."),
    setting(
        "--page",
        "A built page to serve in place of the packaged one.",
        type=click.Path(exists=True, file_okay=False),
    ),
    setting("--metrics-port", "Serve Prometheus metrics on this port; off by default.", type=_PORT),
    setting("--metrics-host", "The address of the metrics."),
    setting(
        "--log-format", "The form of log lines.", type=click.Choice(["text", "json"], case_sensitive=False)
    ),
    setting(
        "--log-level",
        "The least important lines to log.",
        type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    ),
    setting(
        "--drain-seconds",
        "After SIGTERM, how long /readyz fails before clients are moved.",
        type=FiniteRange(0),
    ),
    setting(
        "--ai-workers",
        "Processes for searching AIs and hints, shared out among --workers; by default one fewer than the "
        "cores, from 1 to 4.",
        type=click.IntRange(1, 256),
        default=default_ai_workers,
    ),
    setting("--idle-room-seconds", "A room in which nobody does anything closes after this.", type=_SECONDS),
    setting(
        "--claim-seconds",
        "Without a clock, an absent player's seat can be claimed after this.",
        type=_SECONDS,
    ),
    setting("--host-away-seconds", "An absent host's room passes to someone else after this.", type=_SECONDS),
    setting("--keep-players-days", "A player is forgotten this long after their last visit.", type=_DAYS),
    setting("--keep-replays-days", "A finished match is kept for this long.", type=_DAYS),
    setting("--keep-ratings-days", "A rating is kept for this long after its last match.", type=_DAYS),
]
_OF_OWN_SITE = [
    setting(
        "--title", "The site's name; by default the title of its first game.", type=site_title, metavar="TEXT"
    ),
    setting(
        "--games",
        "The installed games to offer, between commas; the first is featured. By default, all of them.",
        multiple=True,
        type=Name(),
        callback=names,
        metavar="NAMES",
    ),
    setting("--guests/--no-guests", "Let people in who have no signed token."),
    setting(
        "--jwt-keys",
        "The keys that sign your users' tokens, as a JWKS file or URL. For HS256, set SPOREFIELD_JWT_SECRET.",
        metavar="FILE|URL",
    ),
    setting("--jwt-issuer", "The `iss` that a token must have."),
    setting("--jwt-audience", "The `aud` that a token must have."),
    setting("--sign-in-url", "Your own page for signing in, to which the site then links.", metavar="URL"),
    setting("--home-url", "Your own app, to which the header and each result link back.", metavar="URL"),
    setting(
        "--sign-in-seconds",
        "A sign-in lasts this long, and longer while a match that began in that time goes on.",
        type=_SECONDS,
    ),
    setting("--api-port", "Serve the API on this port, with the key in SPOREFIELD_API_KEY.", type=_PORT),
    setting("--api-host", "The address of the API."),
    setting(
        "--webhook", "Post each match's result here, signed with SPOREFIELD_WEBHOOK_SECRET.", metavar="URL"
    ),
]


def serve_settings(command: F) -> F:
    return _add(_SETTINGS + _OF_OWN_SITE, command)


def own_site_settings(command: F) -> F:
    """The name, the games, the accounts, the API and the webhook."""
    return _add(_OF_OWN_SITE, command)


def _add(settings: list[Callable[[Any], Any]], command: F) -> F:
    for add in reversed(settings):
        add(command)
    return command


def idle_settings(settings: Mapping[str, Any]) -> Iterator[str]:
    """Settings that are valid, but cannot do what was meant. Any may be missing."""
    if settings.get("redis") and settings.get("data"):
        yield "--data is not used, because --redis or SPOREFIELD_REDIS names a Redis."
    if settings.get("redis") and settings.get("max_memory"):
        yield "--max-memory is only for the private Redis. Set maxmemory on the one that --redis names."
    if settings.get("metrics_port") is None and settings.get("metrics_host") not in (
        None,
        Config.metrics_host,
    ):
        yield "--metrics-host is not used: metrics are served only with --metrics-port."
    if settings.get("api_port") is None and settings.get("api_host") not in (None, Config.api_host):
        yield "--api-host is not used: the API is served only with --api-port."
    if settings.get("page") and not Path(settings["page"], "index.html").is_file():
        yield f"--page names {settings['page']}, which has no index.html."
