"""A short match between two clients, for tests about everything around the game."""

import re
from contextlib import asynccontextmanager
from dataclasses import dataclass

from sporefield.client import Client, Room

SETTINGS = {"grid_size": 6, "rounds_to_win": 1, "turn_seconds": 0}


@dataclass
class Duel:
    host: Room
    guest: Room

    @property
    def finished(self):
        return self.host.phase == ["finished"]

    async def seal(self, room):
        """The host takes the first empty cell and the guest the middle one. Returns the move."""
        empty = [cell for cell, owner in enumerate(room.view["match"]["owner"]) if owner == -1]
        move = {"place": empty[0 if room is self.host else len(empty) // 2], "sacrifice": []}
        await self.caught_up(await room.act({"type": "move", **move}, phase_id=room.phase_id))
        return move

    async def caught_up(self, seq):
        for room in (self.host, self.guest):
            await room.wait_for(lambda room: room.seq >= seq)

    async def play_turn(self):
        for room in (self.host, self.guest):
            if room.my_turn:
                await self.seal(room)

    async def finish(self):
        while not self.finished:
            await self.play_turn()
            if self.host.phase[-1] == "over":
                for room in (self.host, self.guest):
                    await self.caught_up(await room.act({"type": "ready", "ready": True}))
        assert self.host.view["outcome"] == self.guest.view["outcome"] is not None


@asynccontextmanager
async def duel(url, guest_url=None, **settings):
    """A started match. Its clients reconnect and resend by themselves, as the page does."""
    async with Client(url, name="Ada") as ada, Client(guest_url or url, name="Grace") as grace:
        host = await ada.create("sporefield", SETTINGS | settings)
        match = Duel(host, await grace.join(host.code))
        await match.guest.act({"type": "ready", "ready": True})
        await match.caught_up(await host.act({"type": "start"}))
        yield match


async def assert_serves_and_plays(node):
    """The node gives the page with everything that it links to, and both people and the AI can play."""
    page = node.get("/")
    assets = re.findall(r'(?:src|href)="(/[^"]+)"', page.text)
    assert page.status == 200
    assert any(asset.endswith(".js") for asset in assets)
    assert [asset for asset in assets if node.get(asset).status != 200] == []
    async with duel(node.url) as match:
        await match.finish()
        room = await match.host.client.create("sporefield", SETTINGS)
        await room.act({"type": "add_ai", "level": "master"})
        await room.act({"type": "start"})
        await room.wait_for(lambda room: room.view["match"]["moved"] == [1])
