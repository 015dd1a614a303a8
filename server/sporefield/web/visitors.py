"""Where a request comes from: its address, seen through trusted proxies, and its page's origin."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from sporefield.store.errors import StartupError

Address = IPv4Address | IPv6Address


class Visitors:
    def __init__(self, trusted_proxies: Sequence[str], origins: Sequence[str]) -> None:
        try:
            self._proxies = [ip_network(proxy.strip(), strict=False) for proxy in trusted_proxies]
        except ValueError as error:
            raise StartupError(f"--trusted-proxy takes an address or a network: {error}.") from None
        self._origins = {origin.strip().rstrip("/").lower() for origin in origins}

    def is_proxy(self, peer: str) -> bool:
        return self._is_proxy(_parse(peer)) if self._proxies else False

    def address(self, peer: str, headers: Headers | None = None) -> str:
        """What limits are counted by. One IPv6 customer has a whole /64."""
        address = _parse(peer)
        hops = ",".join(headers.get_all("X-Forwarded-For")).split(",") if headers else []
        # Each proxy appends the address that it saw. What stands left of a stranger is only their claim.
        while self._is_proxy(address) and hops and (earlier := _parse(hops.pop())):
            address = earlier
        if isinstance(address, IPv6Address):
            return str(ip_network((int(address), 64), strict=False))
        return str(address or peer)

    def allows_origin(self, headers: Headers) -> bool:
        origins = [origin.lower() for origin in headers.get_all("Origin")]
        if not origins:
            return True
        if len(origins) > 1:
            return False
        if origins[0] in self._origins or "*" in self._origins:
            return True
        try:
            site = urlsplit(origins[0]).netloc
        except ValueError:
            return False
        return bool(site) and [site] == [host.lower() for host in headers.get_all("Host")]

    def _is_proxy(self, address: Address | None) -> bool:
        return address is not None and any(address in network for network in self._proxies)


def _parse(text: str) -> Address | None:
    try:
        address = ip_address(text.strip().partition("%")[0])
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
