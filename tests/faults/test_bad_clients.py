"""One client misbehaves, while a match goes on beside it."""

import asyncio
from contextlib import suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from tests.faults.steps import chat, play_out, play_turn, short_match
from tests.support.waiting import async_wait_until

LONG_LINE = "🍄" * 400
MEGABYTE = 1 << 20


async def test_a_client_that_never_reads_is_dropped_and_costs_no_memory(module_node, connect):
    ada, ben, deaf = [await connect(module_node) for _ in range(3)]
    room = await short_match(ada, ben)
    await deaf.ok("join", room=room, watch=True)
    process = psutil.Process(module_node.pid)
    deaf.socket.transport.pause_reading()

    async def talk():
        await asyncio.gather(*(ada.ok("act", room=room, action=chat(LONG_LINE)) for _ in range(200)))
        for wire in (ada, ben):
            wire.messages.clear()
            wire.frames.clear()
        return module_node.metric("sporefield_dropped_connections_total", reason="slow_reader")

    await talk()
    memory = process.memory_info().rss
    await play_turn(room, ada, ben)
    await async_wait_until(talk, "the node to drop it")
    await ada.until(lambda: ada.view(room)["watchers"] == 0)

    # Nor can it ask for more than it reads. Each of these replies is about 400 KB.
    greedy = await connect(module_node)
    greedy.socket.transport.pause_reading()

    async def ask_for_more():
        with suppress(ConnectionClosed):
            for _ in range(4):
                await greedy.send("log", room=room)
        return module_node.metric("sporefield_dropped_connections_total", reason="slow_reader") == 2

    await async_wait_until(ask_for_more, "the node to drop that one too")
    assert process.memory_info().rss - memory < 64 * MEGABYTE
    await play_out(room, ada, ben)


@pytest.mark.parametrize(
    "frame",
    [b"", b"\xc1", b"\xdd\xff\xff\xff\xff", b"\x91" * 3000, b"\x81\xa4type\xa2\xff\xfe", "text"],
    ids=["empty", "no MessagePack", "a vast array", "deep", "bad UTF-8", "text"],
)
async def test_a_malformed_frame_gets_an_error_and_touches_nobody_else(module_node, connect, frame):
    ada, ben = await connect(module_node), await connect(module_node)
    room = await short_match(ada, ben)
    heard = len(ada.messages)

    await ben.socket.send(frame)

    assert (await ben.reply(None))["code"] == "bad_request"
    await ada.ok("ping")
    assert len(ada.messages) == heard + 1
    await play_out(room, ada, ben)


@pytest.mark.parametrize(
    ("header", "code"),
    [(b"\x82\xff" + (1 << 40).to_bytes(8, "big") + b"mask", 1009), (b"\x8f\x80mask", 1002)],
    ids=["a terabyte", "no such opcode"],
)
async def test_a_broken_websocket_frame_closes_only_its_sender(module_node, connect, header, code):
    ada, ben, sender = [await connect(module_node) for _ in range(3)]
    room = await short_match(ada, ben)
    await sender.ok("join", room=room, watch=True)

    sender.socket.transport.write(header)

    await sender.socket.wait_closed()
    assert sender.socket.close_code == code
    await play_out(room, ada, ben)


async def test_a_flood_of_rooms_or_chat_is_refused_and_play_is_not(start_node, connect):
    node = start_node(rate_limits=True)
    flooder, ada, ben = [await connect(node) for _ in range(3)]
    room, own = await short_match(ada, ben), await short_match(flooder, ben)

    for kind, fields, cause in [
        ("create", {"game": "sporefield"}, "opening rooms too fast"),
        ("act", {"room": own, "action": chat("spam")}, "chatting too fast"),
    ]:
        replies = await asyncio.gather(*(flooder.ask(kind, **fields) for _ in range(50)))
        refusals = [reply for reply in replies if reply["type"] == "error"]
        assert len(refusals) >= 20
        assert all(reply["code"] == "rate_limited" and cause in reply["message"] for reply in refusals)

    await ada.act(room, "chat", text="good luck")
    await ada.create()
    await play_out(room, ada, ben)
    await play_out(own, flooder, ben)
