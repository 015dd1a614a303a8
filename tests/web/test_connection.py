import msgpack
import pytest
from websockets.exceptions import InvalidStatus

from sporefield.protocol.codec import MAX_FRAME
from tests.support.wire import Wire


@pytest.fixture(scope="module")
def site(module_stage):
    return module_stage.start_node(env={"SPOREFIELD_ORIGIN": "https://a.example, https://Friend.example/"})


async def test_this_site_and_named_ones_may_connect(site):
    for origin in (site.url, "https://friend.example"):
        await (await Wire.connect(site, origin=origin)).ok("hello", version=1)


@pytest.mark.parametrize("origin", ["https://evil.example", "null", "http://127.0.0.1:1", "http://["])
async def test_other_origins_may_not(site, origin):
    with pytest.raises(InvalidStatus) as refused:
        await Wire.connect(site, origin=origin)
    assert refused.value.response.status_code == 403


async def test_a_request_may_come_in_fragments(site):
    wire = await Wire.open(site)
    frame = msgpack.packb({"type": "ping", "id": 99})
    await wire.socket.send([frame[:3], b"", frame[3:]])
    assert (await wire.reply(99))["type"] == "ok"


async def test_a_ping_gets_its_pong_and_a_close_its_echo(site):
    wire = await Wire.open(site)
    await (await wire.socket.ping())
    await wire.close()
    assert wire.socket.close_code == 1000


async def test_a_frame_may_be_as_large_as_the_limit_and_no_larger(site):
    wire = await Wire.open(site)
    await wire.ok("ping", padding=bytes(MAX_FRAME - 100))
    await wire.send("ping", padding=bytes(MAX_FRAME))
    await wire.socket.wait_closed()
    assert wire.socket.close_code == 1009
    assert str(MAX_FRAME) in wire.socket.close_reason


async def test_a_reply_may_be_larger_than_a_request(site):
    wire = await Wire.open(site)
    room = await wire.create()
    for _ in range(60):
        await wire.act(room, "chat", text="🍄" * 400)
    assert (await wire.ok("log", room=room))["updates"][2:] == wire.updates(room)


async def test_a_log_too_large_for_one_reply_loses_its_oldest_updates(site):
    wire = await Wire.open(site)
    room = await wire.create()
    for _ in range(200):
        await wire.act(room, "chat", text="🍄" * 400)
    updates = (await wire.ok("log", room=room))["updates"]
    assert 250_000 < len(msgpack.packb(updates)) < 256 * 1024 + 10
    assert updates == wire.updates(room)[-len(updates) :]


async def test_the_rest_of_a_frame_is_never_taken_for_a_frame_of_its_own(site):
    def masked(request):
        """With a mask of zeros, so that its payload stands in it as it is."""
        payload = msgpack.packb(request)
        return bytes([0x82, 0x80 | len(payload), 0, 0, 0, 0]) + payload

    wire, other = await Wire.open(site), await Wire.open(site)
    inner = masked({"type": "ping", "id": 98})
    outer = masked({"type": "ping", "id": 99, "padding": inner})
    wire.socket.transport.write(outer.removesuffix(inner))
    await other.ok("ping")  # The node has now read the first part.
    wire.socket.transport.write(inner)
    await wire.reply(99)
    await wire.ok("ping")
    assert 98 not in [message["id"] for message in wire.messages]
