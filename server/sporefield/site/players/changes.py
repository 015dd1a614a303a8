"""The chore that makes rooms, leaderboards and stored matches agree with a player who has changed."""

import asyncio
from collections.abc import Mapping

from sporefield.engine import Refused
from sporefield.room.catalog import known_game_ids
from sporefield.room.machine import Change, RoomMachine
from sporefield.service.rooms.jobs import ChangeJob
from sporefield.service.rooms.registry import Rooms
from sporefield.service.scheduler import Chore
from sporefield.site.feature import Feature
from sporefield.site.matches.results import Results
from sporefield.site.rooms.memberships import rooms_of
from sporefield.store.client.store import Store
from sporefield.store.site import matches, player_changes, players, queues
from sporefield.store.site.players import StoredPlayer
from sporefield.store.site.ratings import Ladder
from sporefield.store.site.room_sets import RoomSet

MATCHES_AT_ONCE = 100
BATCHES_A_RUN = 20


class PlayerChanges(Feature):
    def __init__(self, store: Store, rooms: Rooms, results: Results) -> None:
        self._store, self._rooms, self._results = store, rooms, results

    def chores(self) -> Mapping[str, Chore]:
        return {player_changes.APPLY_CHANGE: self.apply}

    async def apply(self, player: str) -> bool:
        """Always False: it ends its own chore, in a script that checks that no later change is missed."""
        stored = await players.read(self._store, player)
        rooms = await rooms_of(self._store, player, every_shard=True)
        await asyncio.gather(*(self.update_room(room.state.code, stored) for room in rooms))
        ladders = [Ladder(self._store, game) for game in known_game_ids()]
        if not stored.deleted:
            await asyncio.gather(*((one.hide if stored.banned else one.show)(player) for one in ladders))
        else:
            # The rival wins against the rating that the player had, so that has to count before it goes.
            for room in rooms:
                if room.state.recording is not None:
                    await self._results.settle(room.state.recording.replay)
            for ladder in ladders:
                await asyncio.gather(ladder.forget(player), queues.forget(self._store, ladder.game, player))
            await RoomSet.of_player(self._store, player).clear()
            if not await self._erase_history(player):
                return False
        await player_changes.change_applied(self._store, stored)
        # If the player has changed again, this run may have undone the work of a quicker one for that change.
        if not stored.deleted and await players.read(self._store, player) != stored:
            return await self.apply(player)
        return False

    async def update_room(self, code: str, stored: StoredPlayer) -> None:
        def change(machine: RoomMachine, now: int) -> Change | None:
            if stored.deleted or stored.banned:
                if machine.state.keeps_seat_for(stored.player):  # The others would wait for them in vain.
                    return machine.close(now)
                return machine.leave(now, stored.player)
            return machine.rename(now, stored.player, stored.name)

        try:
            await self._rooms.run(code, ChangeJob(change, action="leave or rename", player=stored.player))
        except Refused as refusal:
            if refusal.code != "not_found":
                raise

    async def _erase_history(self, player: str) -> bool:
        """False if some is left for the next run."""
        store = self._store
        for _ in range(BATCHES_A_RUN):
            places = await matches.history(store, player, None, MATCHES_AT_ONCE)
            if not places:
                return True
            await asyncio.gather(
                *(matches.anonymise(store, matches.replay_at(place), player) for place in places)
            )
            await matches.drop_from_history(store, player, places)
        return False
