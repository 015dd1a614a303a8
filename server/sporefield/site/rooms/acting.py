"""The request `act`: a move, or any other action in a room."""

from collections.abc import Callable, Sequence
from functools import partial

from sporefield.config import Config
from sporefield.engine import Refused
from sporefield.protocol import requests
from sporefield.protocol.messages import Acted, encode
from sporefield.room import served
from sporefield.room.catalog import game_ids
from sporefield.room.state import Person
from sporefield.service.limits import Limits, Rate
from sporefield.service.rooms.audience import Audience
from sporefield.service.rooms.jobs import Current, Effect, Job
from sporefield.service.rooms.registry import Rooms
from sporefield.service.session import Sequel, Session
from sporefield.site.feature import Feature, handles
from sporefield.site.rooms.bots import ServedBots
from sporefield.site.rooms.budget import MatchBudget
from sporefield.site.rooms.starts import Started, match_started_by
from sporefield.store.rooms import receipts
from sporefield.store.rooms.entries import Entry
from sporefield.store.rooms.receipts import Receipt

CHAT = Rate(8, 1 / 1.5, "You are chatting too fast. Wait a moment.")

Gathered = Callable[[Sequence[str]], None]
"""Told the people whom an action has just put into a match with each other."""


class Acting(Feature):
    def __init__(
        self,
        rooms: Rooms,
        limits: Limits,
        budget: MatchBudget,
        config: Config,
        gathered: Gathered,
        bots: ServedBots,
    ) -> None:
        self._rooms, self._limits, self._budget = rooms, limits, budget
        self._chat, self._gathered, self._bots = config.chat, gathered, bots

    @handles(requests.Act)
    def act(self, session: Session, request: requests.Act) -> Sequel | None:
        """Chat, a request for a match and a new rival wait for their limits. A move waits for nothing."""
        code, kind = session.room_code(request.room), request.action.get("type")
        if kind == "chat":
            return partial(self._say, code)
        if kind == "start" or (kind == "rematch" and request.action.get("rematch") is not False):
            return partial(self._ask_for_match, code)
        if kind == "add_ai" and isinstance(request.action.get("level"), str):
            return partial(self._add_ai, code)
        self._rooms.submit(code, ActJob(session, request, self._receipt(session, request)))
        return None

    async def _say(self, code: str, session: Session, request: requests.Act) -> None:
        job = ActJob(session, request, self._receipt(session, request))
        try:
            if not self._chat:
                raise Refused("Chat is turned off on this server.", "forbidden")
            await self._limits.take((CHAT, session.player))
        except Refused as refusal:
            job.veto = refusal
        self._rooms.submit(code, job)

    async def _ask_for_match(self, code: str, session: Session, request: requests.Act) -> None:
        receipt = self._receipt(session, request)
        try:
            await self._budget.reserve(session)
        except Refused as refusal:
            job = ActJob(session, request, receipt)
            job.veto = refusal
        else:
            job = StartJob(session, request, receipt, partial(self._note_start, session))
        self._rooms.submit(code, job)

    async def _add_ai(self, code: str, session: Session, request: requests.Act) -> None:
        receipt = self._receipt(session, request)
        job = ActJob(session, request, receipt)
        try:
            if bot := await self._bots.book(session, code, request.action["level"]):
                job = SeatBotJob(session, request, receipt, bot, self._bots.call)
        except Refused as refusal:
            job.veto = refusal
        self._rooms.submit(code, job)

    def _note_start(self, session: Session, match: Started | None) -> None:
        self._budget.release(session)
        if match is not None:
            self._budget.charge(session, match)
            if len(people := [one.player for one in match.entrants if one.person and not one.bot]) > 1:
                self._gathered(people)

    def _receipt(self, session: Session, request: requests.Act) -> Receipt:
        if request.key is None:
            return receipts.for_action(self._rooms.node_id, self._rooms.mint_key())
        return receipts.for_action(session.player, request.key)


class ActJob(Job):
    """It answers its socket directly, so that no task or future is spent on a move."""

    player: str
    veto: Refused | None = None
    """It goes through the room's queue, so that a repeated key still gets its first `ok`."""

    def __init__(self, session: Session, request: requests.Act, receipt: Receipt) -> None:
        self._session, self._request = session, request
        self.player, self.key, self.receipt = session.player, request.key, receipt
        self.action = str(request.action.get("type"))

    def apply(self, current: Current) -> Effect:
        if self.veto is not None:
            raise self.veto
        machine, request, audience = current.room(), self._request, current.audience
        state = machine.state
        if self.player not in state.members and state.crowded and self.player in audience.players:
            return Effect(
                machine.act_from_crowd(current.now, self._session.person, audience.node, request.action)
            )
        return Effect(machine.act(current.now, self.player, request.action, request.phase_id))

    def succeed(self, audience: Audience, entry: Entry | None, log: Sequence[Entry]) -> None:
        assert entry is not None
        self._session.send(encode(Acted(self._request.id, entry.seq)))
        audience.broadcast(entry)

    def repeat(self, answer: str) -> None:
        self._session.send(encode(Acted(self._request.id, int(answer))))

    def refuse(self, refusal: Refused) -> None:
        self._session.refuse(self._request.id, refusal)


class StartJob(ActJob):
    """However it ends, it tells `report` which match it has started, if any."""

    def __init__(
        self,
        session: Session,
        request: requests.Act,
        receipt: Receipt,
        report: Callable[[Started | None], None],
    ) -> None:
        super().__init__(session, request, receipt)
        self._report = report

    def apply(self, current: Current) -> Effect:
        if current.room().state.game not in game_ids():
            raise Refused("This site no longer offers this game, so no new match can begin.")
        effect = super().apply(current)
        self._started = match_started_by(effect.change, current.room())
        return effect

    def succeed(self, audience: Audience, entry: Entry | None, log: Sequence[Entry]) -> None:
        super().succeed(audience, entry, log)
        self._report(self._started)

    def repeat(self, answer: str) -> None:
        super().repeat(answer)
        self._report(None)

    def refuse(self, refusal: Refused) -> None:
        super().refuse(refusal)
        self._report(None)


class SeatBotJob(ActJob):
    """It tells `call` the bot that it has seated."""

    def __init__(
        self,
        session: Session,
        request: requests.Act,
        receipt: Receipt,
        bot: Person,
        call: Callable[[str], None],
    ) -> None:
        super().__init__(session, request, receipt)
        self._bot, self._call = bot, call

    def apply(self, current: Current) -> Effect:
        return Effect(current.room().room_step(current.now, served.seat, self.player, self._bot))

    def succeed(self, audience: Audience, entry: Entry | None, log: Sequence[Entry]) -> None:
        super().succeed(audience, entry, log)
        self._call(self._bot.player)

    def repeat(self, answer: str) -> None:
        super().repeat(answer)
        self._call(self._bot.player)
