"""Entering and leaving the quick match queue."""

from contextlib import suppress

from sporefield.engine import Refused
from sporefield.protocol import requests
from sporefield.room.catalog import find_offered, quick_match_seats
from sporefield.service.clock import now_ms
from sporefield.service.limits import Limits, Rate
from sporefield.service.session import Fields, Session
from sporefield.site.feature import Feature, handles
from sporefield.site.matches import aborts
from sporefield.site.matches.matchmaker import Matchmaker
from sporefield.site.rooms.budget import MatchBudget
from sporefield.store.client.store import Store
from sporefield.store.errors import StoreError
from sporefield.store.site import matches

QUEUEING = Rate(20, 1 / 2, "You are asking for quick matches too fast. Wait a moment.")


class QuickMatch(Feature):
    def __init__(self, store: Store, matchmaker: Matchmaker, limits: Limits, budget: MatchBudget) -> None:
        self._store, self._matchmaker, self._limits, self._budget = store, matchmaker, limits, budget

    @handles(requests.QuickMatch)
    async def quick_match(self, session: Session, request: requests.QuickMatch) -> Fields:
        game = find_offered(request.game)
        if (seats := quick_match_seats(game)) is None:
            raise Refused(f"{game.title} cannot be played by two, so it has no quick match.", "bad_request")
        if session.person.bot and not game.cooperative:
            raise Refused("Quick matches of this game are rated, so they are not open to bots.", "forbidden")
        await self._budget.check(session)
        await self._limits.take((QUEUEING, session.player))
        with suppress(StoreError):  # A player can begin to wait while Redis is away.
            aborts.check_wait(await matches.abort_times(self._store, session.player), now_ms())
        self._matchmaker.enter(session, game.id, seats)
        return {}

    @handles(requests.CancelQuickMatch)
    async def cancel_quick_match(self, session: Session, request: requests.CancelQuickMatch) -> Fields:
        cancel = self._matchmaker.cancel_everywhere if request.everywhere else self._matchmaker.cancel
        await cancel(session)
        return {}
