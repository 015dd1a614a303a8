import pytest
from websockets.datastructures import Headers

from sporefield.store.errors import StartupError
from sporefield.web.visitors import Visitors


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("198.51.100.7", ["203.0.113.1"], "198.51.100.7"),
        ("192.0.2.1", ["203.0.113.1"], "203.0.113.1"),
        ("::ffff:192.0.2.1", ["203.0.113.9, 203.0.113.1", "192.0.2.2"], "203.0.113.1"),
        ("192.0.2.1", ["203.0.113.9, nonsense"], "192.0.2.1"),
        ("192.0.2.1", [], "192.0.2.1"),
        ("2001:db8::1:2:3:4", [], "2001:db8::/64"),
        ("::1", [], "::/64"),
    ],
)
def test_forwarded_addresses_count_only_from_named_proxies(peer, forwarded, address):
    headers = Headers([("X-Forwarded-For", value) for value in forwarded])
    assert Visitors(["192.0.2.0/24"], []).address(peer, headers) == address


def test_a_proxy_must_be_an_address():
    with pytest.raises(StartupError, match="--trusted-proxy"):
        Visitors(["caddy"], [])
