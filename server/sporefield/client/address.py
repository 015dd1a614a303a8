"""Reads a server's address as people give it: a site, a socket URL, `host:port` or an invite link."""

import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from sporefield.client.errors import ClientError

_SOCKET_SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}
_INVITE = re.compile(r"/r/([^/]+)", re.IGNORECASE)


class Address(NamedTuple):
    socket: str
    room: str | None
    """The room that an invite link names."""


def read_address(typed: str) -> Address:
    text = typed.strip().strip("<>\"'")
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        usable = parts.scheme in _SOCKET_SCHEMES and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or " " in parts.netloc:
        raise ClientError(
            "bad_address", f"“{text}” is not a server's address, such as http://localhost:8765."
        )
    invite = _INVITE.search(parts.path)
    path = parts.path if parts.scheme.startswith("ws") and parts.path.strip("/") and not invite else "/ws"
    socket = f"{_SOCKET_SCHEMES[parts.scheme]}://{parts.netloc}{path}"
    return Address(socket, unquote(invite[1]) if invite else None)
