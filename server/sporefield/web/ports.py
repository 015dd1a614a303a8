"""The ports that a node listens on: the site's, the API's and that of the metrics."""

import errno
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from prometheus_client import CollectorRegistry, start_http_server

from sporefield.config import Config
from sporefield.store.errors import StartupError

BACKLOG = 4096
EVERYWHERE = ("0.0.0.0", "::")


class Ports(NamedTuple):
    site: socket.socket
    api: socket.socket | None = None


class MetricsPort(NamedTuple):
    url: str
    close: Callable[[], None]


@contextmanager
def open_ports(config: Config) -> Iterator[Ports]:
    with ExitStack() as stack:
        site, api = stack.enter_context(listen(config.host, config.port)), None
        if config.api_port is not None:
            api = stack.enter_context(listen(config.api_host, config.api_port, flags="--api-"))
        yield Ports(site, api)


def listen(host: str, port: int, flags: str = "--") -> socket.socket:
    """`flags` is how the names of the two flags begin."""
    host = host.strip("[]")
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        both = family == socket.AF_INET6 and host == "::"
        return socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except (socket.gaierror, UnicodeError):
        raise StartupError(
            f"Cannot listen on “{host}”: {flags}host takes an address or a known name, "
            "with no scheme or port."
        ) from None
    except OSError as error:
        cause = os.strerror(error.errno).lower() if error.errno else str(error)
        flag = flags + ("host" if error.errno == errno.EADDRNOTAVAIL else "port")
        raise StartupError(f"Cannot listen on {host}, port {port}: {cause}. Try another {flag}.") from None


def url_of(host: str, port: int) -> str:
    """As this machine reaches it."""
    host = "localhost" if host in EVERYWHERE else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve_metrics(config: Config, registry: CollectorRegistry) -> MetricsPort | None:
    """In a thread, if the settings ask for it."""
    if config.metrics_port is None:
        return None
    try:
        server, thread = start_http_server(config.metrics_port, config.metrics_host, registry)
    except OSError as error:
        place = f"{config.metrics_host}, port {config.metrics_port}"
        raise StartupError(
            f"Cannot serve metrics on {place}: {(error.strerror or str(error)).lower()}."
        ) from None

    def close() -> None:
        server.shutdown()
        server.server_close()
        thread.join()

    return MetricsPort(url_of(*server.socket.getsockname()[:2]), close)
