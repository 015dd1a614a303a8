"""What the games on offer are, and their read-only queries."""

import secrets
import time
from functools import cached_property
from typing import Any

import msgspec

from sporefield.engine import Budget, Game, Refused, View
from sporefield.protocol import requests
from sporefield.protocol.messages import encode
from sporefield.room.catalog import describe, find_game, game_ids
from sporefield.room.roster import check_welcome
from sporefield.room.text import quoted
from sporefield.room.validation_text import in_words
from sporefield.room.view import HALTED
from sporefield.service.limits import Limits, Rate
from sporefield.service.pool.pool import Pool, PoolFailure
from sporefield.service.rooms.jobs import Current, ReadJob
from sporefield.service.rooms.registry import Rooms
from sporefield.service.session import Fields, Session
from sporefield.service.watchdog import watchdog
from sporefield.site.feature import Feature, handles
from sporefield.site.rates import LOOKUPS, spend_heavy

QUERY_MILLISECONDS = Rate(1000, 200, "Your network is asking for too many previews. Wait a moment.")
"""Of the event loop's own time."""
GRACE_SECONDS = 15.0
"""No match waits for a query, and one that overruns its time may merely be short of a core."""

Question = tuple[str, int, str, View, dict[str, Any], int]
"""The arguments of `answer`, up to its budget."""


class Queries(Feature):
    def __init__(self, rooms: Rooms, pool: Pool, limits: Limits) -> None:
        self._rooms, self._pool, self._limits = rooms, pool, limits

    @cached_property
    def _offered(self) -> msgspec.Raw:
        return msgspec.Raw(encode([describe(find_game(game)) for game in game_ids()]))

    @handles(requests.Games)
    async def games(self, session: Session, request: requests.Games) -> Fields:
        if request.game is None:
            return {"games": self._offered}
        self._limits.spend(LOOKUPS, session.player)
        return {"games": [describe(_loaded(request.game))]}

    @handles(requests.Query, concurrent=True)
    async def query(self, session: Session, request: requests.Query) -> Fields:
        view = View()
        if request.room is not None:
            job = ReadJob(lambda current: _look(current, session.player))
            game, view, alone = await self._rooms.run(session.room_code(request.room), job)
        elif request.game is not None:
            game, alone = request.game, False
        else:
            raise Refused("A query needs a “room” or a “game”.", "bad_request")

        found = _loaded(game)
        found = found.at_version(view.get("version") or found.version)
        asked = found.queries.get(request.name)
        if asked is None:
            raise Refused(f"{found.title} has no query {quoted(request.name)}.", "bad_request")
        if asked.scope == "game":
            view = {}
        elif not view:
            raise Refused(f"“{request.name}” needs a “room”.", "bad_request")
        elif view["match"] is None:
            raise Refused("No match has started in this room.")
        elif asked.scope == "solo" and not alone:
            raise Refused("That is only for a player whose rivals are all AI.", "forbidden")

        question = found.id, found.version, request.name, view, request.args or {}, secrets.randbits(53)
        if asked.seconds:
            return {"answer": msgspec.Raw(await self._answer_in_pool(session, question, asked.seconds))}
        return {"answer": msgspec.Raw(self._answer_at_once(session, question))}

    def _answer_at_once(self, session: Session, question: Question) -> bytes:
        if not self._limits.allows(QUERY_MILLISECONDS, session.address, spend=False):
            raise QUERY_MILLISECONDS.refusal()
        started = time.thread_time()
        try:
            with watchdog:
                return answer(*question, Budget())
        except Refused:
            raise
        except BaseException as failure:  # A `SystemExit` would end the node, and a cancellation this task.
            raise RuntimeError(f"the query “{question[2]}” of {question[0]} failed") from failure
        finally:
            self._limits.charge(QUERY_MILLISECONDS, session.address, 1000 * (time.thread_time() - started))

    async def _answer_in_pool(self, session: Session, question: Question, allowed: float) -> bytes:
        await spend_heavy(self._limits, session)
        try:
            return await self._pool.run(answer, *question, seconds=allowed, grace=GRACE_SECONDS)
        except PoolFailure:
            raise Refused("The AI is too busy to answer just now. Try again.", "unavailable") from None


def _loaded(name: str) -> Game:
    """Those on offer have loaded at the start, but any other may be broken."""
    try:
        return find_game(name)
    except Refused:
        raise
    except Exception:
        raise Refused(f"The game {quoted(name)} is not offered here.", "not_found") from None


def answer(
    game: str, version: int, name: str, view: View, args: dict[str, Any], seed: int, budget: Budget
) -> bytes:
    query = find_game(game).at_version(version).queries[name]
    try:
        checked = msgspec.convert(args, query.args)
    except msgspec.ValidationError as error:
        raise Refused(
            f"Those arguments of “{name}” are malformed: {in_words(error)}.", "bad_request"
        ) from None
    return encode(query.answer(view, checked, seed, budget))


def _look(current: Current, player: str) -> tuple[str, View, bool]:
    """The game, the player's view, and whether theirs is the only seat that is a person's."""
    machine = current.room()
    state = machine.state
    check_welcome(state, player)
    if state.extras.halt:
        raise Refused(HALTED)
    seat = state.seat_of(player)
    people = [index for index, taken in enumerate(state.seats) if taken and taken.person]
    return state.game, machine.sight(seat, current.now), people == [seat]
