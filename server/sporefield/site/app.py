"""Builds a node and the site's features, gives each feature the parts that it uses, and plugs it in."""

import logging
from collections.abc import Callable

from sporefield.config import Config
from sporefield.protocol.requests import REQUESTS
from sporefield.service.node import Node
from sporefield.service.session import Outlet, Session
from sporefield.service.timers import call_later
from sporefield.site.backend.desk import Desk
from sporefield.site.feature import Feature, handlers_of
from sporefield.site.games.queries import Queries
from sporefield.site.matches.history import History
from sporefield.site.matches.matchmaker import Matchmaker
from sporefield.site.matches.quick_match import QuickMatch
from sporefield.site.matches.results import Results
from sporefield.site.matches.searches import Searches
from sporefield.site.players.accounts import Accounts
from sporefield.site.players.changes import PlayerChanges
from sporefield.site.players.hello import Greeter
from sporefield.site.players.identity import Identity
from sporefield.site.players.jwts import JwtChecker
from sporefield.site.players.keyring import Keyring
from sporefield.site.players.passes import Passes
from sporefield.site.players.session_sync import SessionSync
from sporefield.site.players.sign_in_settings import check_sign_in_settings
from sporefield.site.replays.analyst import Analyst
from sporefield.site.replays.copies import Copies
from sporefield.site.replays.library import Library
from sporefield.site.replays.playing import Replayer
from sporefield.site.replays.uploads import Uploads
from sporefield.site.rooms.acting import Acting
from sporefield.site.rooms.bots import ServedBots
from sporefield.site.rooms.budget import MatchBudget
from sporefield.site.rooms.entering import Entering
from sporefield.site.rooms.lists import RoomLists
from sporefield.site.rooms.memberships import Memberships
from sporefield.site.rooms.own_rooms import OwnRooms
from sporefield.site.rooms.reading import Reading
from sporefield.store.site.notices import read_notice

log = logging.getLogger(__name__)


class Site:
    def __init__(self, config: Config, build: str = "") -> None:
        """`build` names the page that this node serves."""
        check_sign_in_settings(config)
        self.node = node = Node(config, self._hear)
        store, rooms, tasks, limits, monitor = node.store, node.rooms, node.tasks, node.limits, node.monitor

        self.accounts = Accounts(store)
        memberships = Memberships(store, limits, config)
        budget = MatchBudget(store, limits, monitor, tasks)
        matchmaker = Matchmaker(store, rooms, memberships, tasks)
        results = Results(store, limits, config)
        changes = PlayerChanges(store, rooms, results)
        self._keyring = keyring = Keyring(config, tasks)
        passes = Passes(store, config)
        sessions = SessionSync(store, changes, passes, tasks, config)
        identity = Identity(store, sessions, changes, passes, limits)
        replayer = Replayer(tasks)
        bots = ServedBots(store, rooms, memberships, limits, tasks)
        self._features: list[Feature] = [
            Acting(rooms, limits, budget, config, matchmaker.match_started, bots),
            bots,
            Entering(store, rooms, memberships, limits, budget, monitor),
            Reading(store, rooms, limits, config),
            RoomLists(store, limits),
            OwnRooms(store, limits),
            Queries(rooms, node.live_pool, limits),
            matchmaker,
            QuickMatch(store, matchmaker, limits, budget),
            Searches(store, limits, tasks),
            results,
            History(store, limits, config),
            changes,
            sessions,
            identity,
            keyring,
            passes,
            Greeter(
                store,
                sessions,
                identity,
                self.accounts,
                JwtChecker(keyring, config),
                passes,
                limits,
                config,
                build,
            ),
            Library(store, replayer, limits, config),
            Uploads(replayer, Copies(store, limits, monitor), limits),
            Analyst(store, node.background_pool, replayer, tasks, limits, monitor, config),
        ]
        self.desk = Desk(store, rooms, self.accounts, memberships, monitor, config)
        if config.webhook is not None:
            from sporefield.site.backend.webhook import Webhook  # Only such a site waits for aiohttp to load.

            self._features.append(Webhook(store, self.accounts, tasks, monitor, config))
        self._handlers = handlers_of(self._features)
        if unanswered := [name for name, kind in REQUESTS.items() if kind not in self._handlers]:
            raise TypeError(f"no feature handles the request “{unanswered[0]}”")

    async def start(self) -> None:
        await self.node.start({kind: do for one in self._features for kind, do in one.chores().items()})
        self._keyring.start()
        for feature in self._features:
            for routine in feature.routines():
                self.node.tasks.every(routine.seconds, routine.work)

    def open_session(self, outlet: Outlet, address: str) -> Session:
        return Session(outlet, address, self._handlers, self.node.limits, self.node.tasks)

    def end_session(self, session: Session, hand_over: float = 0) -> None:
        """Its player stays online for `hand_over` seconds, to give them time to reach another node."""
        if session.closed:
            return
        session.closed = True
        self._tell_features(lambda feature: feature.end_session(session))
        for code in list(session.following):
            if hand_over:
                call_later(hand_over, self.node.rooms.detach, code, session)
            else:
                self.node.rooms.detach(code, session)

    def _hear(self, payload: bytes) -> None:
        if (notice := read_notice(payload)) is not None:
            self._tell_features(lambda feature: feature.hear(notice))

    def _tell_features(self, tell: Callable[[Feature], None]) -> None:
        for feature in self._features:
            try:
                tell(feature)
            except Exception:  # The others must still be told.
                log.exception("a feature failed", extra={"feature": type(feature).__name__})
