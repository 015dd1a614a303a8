"""An async client that reconnects, retries with keys and keeps each room's view current.

async with Client("http://localhost:8765", name="Ada") as client:
    room = await client.join("ACDEF")
    await room.act({"type": "ready"})
    await room.wait_for(lambda room: room.phase == ["finished"])
"""

from sporefield.client.errors import ClientError
from sporefield.client.player import Client
from sporefield.client.room import Room, apply_patch
from sporefield.client.wire import Message

__all__ = ["Client", "ClientError", "Message", "Room", "apply_patch"]
