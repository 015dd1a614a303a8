"""A key server and a receiver behind TLS, as they are in production."""

import ssl

import pytest

from tests.faults.topologies import Security
from tests.support.back_end import WEBHOOK_SECRET, Receiver
from tests.support.signing import KeyServer, SigningKey, turned_away
from tests.support.site import friendly_match
from tests.support.wire import Wire

pytestmark = pytest.mark.slow

KEY = SigningKey("one")


@pytest.fixture
def authority(tmp_path):
    return Security(tmp_path)


@pytest.fixture
def tls(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(authority.certificate, authority.key)
    return context


async def test_a_private_authority_is_trusted_through_ssl_cert_file(start_node, authority, tls):
    env = {"SSL_CERT_FILE": str(authority.certificate), "SPOREFIELD_WEBHOOK_SECRET": WEBHOOK_SECRET}
    with KeyServer(KEY, tls=tls) as keys, Receiver(tls=tls) as receiver:
        node = start_node("--jwt-keys", keys.url, "--webhook", receiver.url, env=env)
        ada, bob = await Wire.open(node, jwt=KEY.sign("ada")), await Wire.open(node, jwt=KEY.sign("bob"))
        _, replay = await friendly_match(ada, bob)
        post = await receiver.delivered(replay)
    assert [seat["user"] for seat in post.verified()["data"]["seats"]] == ["ada", "bob"]


async def test_keys_from_a_server_that_nobody_vouches_for_sign_nobody_in(start_node, tls):
    with KeyServer(KEY, tls=tls) as keys:
        node = start_node("--jwt-keys", keys.url)
        assert "cannot read the keys" in await turned_away(node, "unavailable", jwt=KEY.sign())
        assert keys.fetches == 0
    assert "self-signed certificate" in node.log
