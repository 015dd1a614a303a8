"""What a player's matches add up to: their history, their ratings, and where those rank."""

import asyncio

from sporefield.config import Config
from sporefield.protocol import requests
from sporefield.room.catalog import find_offered, game_ids
from sporefield.service.limits import Limits
from sporefield.service.session import Fields, Session
from sporefield.site.feature import Feature, handles
from sporefield.site.matches import progress
from sporefield.site.matches.summary import is_kept, summary
from sporefield.site.rates import LOOKUPS
from sporefield.store.client.store import Store
from sporefield.store.site import matches, players, ratings
from sporefield.store.site.ratings import Ladder, Rating

HISTORY_PAGE = 20
LEADERBOARD = 100


class History(Feature):
    def __init__(self, store: Store, limits: Limits, config: Config) -> None:
        self._store, self._limits, self._config = store, limits, config
        self._mended_to: dict[str, int] = {}

    @handles(requests.Profile, concurrent=True)
    async def profile(self, session: Session, request: requests.Profile) -> Fields:
        games = game_ids()
        self._limits.spend(LOOKUPS, session.player)
        ranked = await asyncio.gather(*(Ladder(self._store, game).rank(session.player) for game in games))
        shown = {game: _shown(*found) for game, found in zip(games, ranked, strict=True) if found}
        levels = await progress.shown(self._store, session.player)
        return {"player": session.player, "name": session.person.name, "ratings": shown, "levels": levels}

    @handles(requests.History, concurrent=True)
    async def history(self, session: Session, request: requests.History) -> Fields:
        self._limits.spend(LOOKUPS, session.player)
        places = await matches.history(self._store, session.player, request.after, HISTORY_PAGE + 1)
        found = await asyncio.gather(*(self._past_match(session.player, place) for place in places))
        more = len(found) > HISTORY_PAGE and found[-1] is not None
        return {
            "matches": [match for match in found[:HISTORY_PAGE] if match is not None],
            "next": places[HISTORY_PAGE - 1] if more else None,
        }

    async def _past_match(self, player: str, place: str) -> Fields | None:
        record = await matches.read_record(self._store, matches.replay_at(place))
        seated = [entrant.player for entrant in record.entrants] if record else []
        if record is None or player not in seated or not is_kept(self._config, record):
            return None
        seat = seated.index(player)
        changes = await ratings.changes_of(self._store, record.replay) if record.rated else None
        return summary(record) | {"seat": seat, "rating_change": changes[seat] if changes else None}

    @handles(requests.Leaderboard, concurrent=True)
    async def leaderboard(self, session: Session, request: requests.Leaderboard) -> Fields:
        self._limits.spend(LOOKUPS, session.player)
        ladder = Ladder(self._store, find_offered(request.game).id)
        self._mended_to[ladder.game] = await ladder.mend(self._mended_to.get(ladder.game, 0))
        top = await ladder.top(LEADERBOARD)
        rows: list[dict[str, object]] = []
        ranks: dict[tuple[bool, int], int] = {}
        for stored in await players.read_many(self._store, list(top)):
            rating = top[stored.player]
            if stored.deleted:  # A player who expires leaves no chore, so this is where their rating goes.
                await ladder.forget(stored.player)
            elif not stored.banned:
                rank = ranks.setdefault((rating.provisional, rating.points), len(rows) + 1)
                rows.append({"player": stored.player, "name": stored.name, **_shown(rating, rank)})
        return {"players": rows}


def _shown(rating: Rating, rank: int | None) -> Fields:
    return {
        "rating": rating.points,
        "matches": rating.matches,
        "rank": rank,
        "provisional": rating.provisional,
    }
