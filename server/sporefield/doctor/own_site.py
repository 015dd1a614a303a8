"""Checks the settings of a site of one's own, as a node would at its start. It calls only the key server."""

import asyncio
from collections.abc import Callable, Iterator
from ipaddress import ip_address
from urllib.parse import urlsplit

from sporefield.config import Config
from sporefield.doctor.finding import Finding, failed, ok, warning
from sporefield.site.backend.receiver import Receiver
from sporefield.site.games.offer import choose_games
from sporefield.site.players.key_set import UnreadableKeys
from sporefield.site.players.key_sources import is_url, load_keys
from sporefield.site.players.sign_in_settings import check_sign_in_settings, has_accounts
from sporefield.store.errors import StartupError
from sporefield.web.api.routes import read_key


def check_own_site(config: Config) -> Iterator[Finding]:
    """Nothing for a setting that is not used."""
    checks: dict[str, Callable[[Config], Iterator[Finding]]] = {
        "games": _games,
        "accounts": _accounts,
        "api": _api,
        "webhook": _webhook,
    }
    for name, check in checks.items():
        try:
            yield from check(config)
        except StartupError as error:
            yield failed(name, str(error), "A node would not start with this.")


def _games(config: Config) -> Iterator[Finding]:
    if config.games:
        yield ok("games", f"The site offers {', '.join(choose_games(config.games).offered)}.")


def _accounts(config: Config) -> Iterator[Finding]:
    check_sign_in_settings(config)
    if not has_accounts(config):
        return
    yield ok(
        "accounts", "Users can sign in, and guests " + ("can play too." if config.guests else "cannot play.")
    )
    if config.jwt_keys and is_url(config.jwt_keys):
        yield _key_server(config.jwt_keys)
        if not config.jwt_audience:
            fact = "A token that your provider made for any other app signs its user in here."
            yield warning("audience", fact, "Set --jwt-audience to this site's id at the provider.")


def _key_server(url: str) -> Finding:
    advice = "Set --jwt-keys to the `jwks_uri` in your provider's /.well-known/openid-configuration."
    try:
        keys = asyncio.run(load_keys(url))
    except UnreadableKeys as error:
        return failed("keys", f"The URL of --jwt-keys {error}.", advice)
    if not keys:
        return failed("keys", "The key server has no key that can check a signature.", advice)
    if _in_the_clear(url):
        fact = "Whoever can alter the keys on their way here can sign in as anyone."
        return warning("keys", fact, "Use https://, unless the network between is your own.")
    return ok("keys", "The key server gives a key that can check a signature.")


def _api(config: Config) -> Iterator[Finding]:
    if config.api_port is None:
        return
    read_key(config.api_key)
    if _is_this_machine(config.api_host):
        yield ok("api", "It has a key, and only this machine can reach it.")
    else:
        fact = f"It listens on {config.api_host}, and has no TLS of its own."
        yield warning("api", fact, "Keep its port on a private network, or behind a proxy with TLS.")


def _webhook(config: Config) -> Iterator[Finding]:
    if not config.webhook:
        return
    Receiver(config.webhook, config.webhook_secret)
    if _in_the_clear(config.webhook):
        fact = "Results and users' ids are sent unencrypted."
        yield warning("webhook", fact, "Use https://, unless the network between is your own.")
    else:
        yield ok("webhook", "Its URL and secret are valid. `sporefield webhooks` shows what is undelivered.")


def _in_the_clear(url: str) -> bool:
    parts = urlsplit(url.strip())
    return parts.scheme == "http" and not _is_this_machine(parts.hostname or "")


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
