import pytest

from sporefield.client import Client, ClientError
from sporefield.client.address import read_address


@pytest.mark.parametrize(
    ("typed", "socket", "room"),
    [
        ("http://localhost:8765", "ws://localhost:8765/ws", None),
        ("localhost:8765", "ws://localhost:8765/ws", None),
        (" HTTPS://example.org/ \n", "wss://example.org/ws", None),
        ("wss://example.org", "wss://example.org/ws", None),
        ("ws://[::1]:9/games/ws", "ws://[::1]:9/games/ws", None),
        ("https://example.org/leaderboard", "wss://example.org/ws", None),
        ("<https://example.org/r/acd%20ef/?from=chat#top>", "wss://example.org/ws", "acd ef"),
        ("example.org:80/R/ACDEF", "ws://example.org:80/ws", "ACDEF"),
    ],
)
def test_an_address_is_read_as_people_give_it(typed, socket, room):
    assert read_address(typed) == (socket, room)


@pytest.mark.parametrize(
    "urls", ["", [], "redis://example.org", "example.org:port", "http://[::1", "two words"]
)
def test_what_is_no_address_is_refused_at_once(urls):
    with pytest.raises(ClientError, match="is not a server's address") as error:
        Client(urls)
    assert error.value.code == "bad_address"
