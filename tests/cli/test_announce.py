import ifaddr
import pytest

from sporefield.cli.announce import announce


@pytest.mark.parametrize(
    ("host", "url"), [("127.0.0.1", "http://127.0.0.1:8765"), ("::1", "http://[::1]:8765")]
)
def test_on_loopback_it_says_how_to_let_a_phone_in(capsys, host, url):
    announce(host, 8765, "text")
    first, second = capsys.readouterr().out.splitlines()
    assert first == f"Play at {url}"
    assert "--host 0.0.0.0" in second


def test_on_every_address_it_names_those_that_a_phone_can_reach(capsys, monkeypatch):
    addresses = {
        "lo": "127.0.0.1",
        "docker0": "198.51.100.1",
        "wlan0": "192.0.2.7",
        "eth0": ("2001:db8::1", 0, 0),
    }
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    announce("0.0.0.0", 8765, "text")
    urls = [word for word in capsys.readouterr().out.split() if word.startswith("http")]
    assert urls == ["http://localhost:8765", "http://192.0.2.7:8765"]
