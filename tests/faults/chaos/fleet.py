"""The servers of a chaos run, and the faults that befall them."""

import asyncio
import signal
from collections import Counter
from dataclasses import dataclass
from functools import partial
from random import Random

from sporefield.room.ids import SHARDS
from sporefield.store.rooms.leases import NODE_LEASE_MS
from tests.faults import fickle
from tests.faults.chaos.results import FlakyReceiver
from tests.faults.chaos.stores import TOPOLOGIES
from tests.support.back_end import WEBHOOK_SECRET
from tests.support.link import DOWN, UP
from tests.support.node import Node
from tests.support.waiting import async_wait_until
from tests.support.wall_clock import WallClock

LONG_ABSENCE = NODE_LEASE_MS / 1000 + 2
"""Long enough for other nodes to take a node's players offline."""
CLOCK_STEPS = (-600, -30, 30, 600)


class Fleet:
    """A store, `size` nodes with faulty links, and with `spare` one more that is never stopped or cut off.

    `launcher` is a command that stands in for `sporefield`.
    """

    def __init__(self, stage, topology="single", size=3, launcher=None, spare=True):
        self.topology, self.store = topology, TOPOLOGIES[topology](stage)
        # Sentinel and Cluster tell a node where to connect, so no link can stand between.
        self.store_links = [stage.start_link(self.store.server) for _ in range(size * (topology == "single"))]
        urls = [link.redis_url for link in self.store_links] + [self.store.url] * (size + 1)
        self.clocks = [WallClock(stage.folder / f"clock-{number}") for number in range(size + spare)]
        games, flags = fickle.install(stage.folder / "games"), ("--drain-seconds", "0.2", *self.store.flags)
        self.receiver = stage.enter_context(FlakyReceiver())
        env = games | {"SPOREFIELD_WEBHOOK": self.receiver.url, "SPOREFIELD_WEBHOOK_SECRET": WEBHOOK_SECRET}
        self.all_nodes = [
            Node(stage.folder / f"chaos-node-{number}", *flags, redis=urls[number], env=env | clock.env)
            for number, clock in enumerate(self.clocks)
        ]
        for node in self.all_nodes:
            node.command[:1], node.allow_tracebacks = launcher or node.command[:1], True
            stage.nodes.append(node)
            stage.callback(node.close)
            node.start(wait=False)
        for node in self.all_nodes:
            node.wait_ready()
        self.nodes, self.spared = self.all_nodes[:size], self.all_nodes[-1]
        self.client_links = [stage.start_link(node) for node in self.nodes]


@dataclass(frozen=True)
class Fault:
    kind: str
    index: int
    """Which node, or which node's link."""
    shard: int
    seconds: float
    direction: str | None
    """Of a black hole; None is both."""
    loses: bool
    """Whether what a black hole held is lost, or arrives late."""


# How often each kind comes, and the seconds that it lasts: usually at most, and now and then.
_EVERYWHERE = {
    "node killed": (8, 0.5, 0.5),
    "node drained": (2, 0.5, 0.5),
    "node frozen": (6, 1.5, LONG_ABSENCE),
    "node's clock stepped": (6, 3, LONG_ABSENCE),
    "game raised": (12, 0, 0),
    "client link cut": (20, 0.8, 4),
    "client link black-holed": (16, 2.5, 6),
}
_FAILOVERS = {"primary killed": (1, 0, 0), "primary frozen": (0.5, 0, 0)}
KINDS = {
    "single": _EVERYWHERE
    | {
        "Redis killed": (3, 0.4, 6),
        "Redis frozen": (1, 1.5, 6),
        "Redis's clock stepped": (2, 3, LONG_ABSENCE),
        "Redis link cut": (14, 0.8, LONG_ABSENCE),
        "Redis link black-holed": (10, 4, LONG_ABSENCE),
    },
    "sentinel": _EVERYWHERE | _FAILOVERS,
    "cluster": _EVERYWHERE | _FAILOVERS | {"slot moved": (3, 3, LONG_ABSENCE)},
}
LONG_SHARE = 0.06


def schedule(topology, seed, count, size):
    """The same seed gives the same faults in the same order. The first few are one of each kind."""
    random, known = Random(f"faults/{seed}"), KINDS[topology]
    kinds = random.sample(list(known), len(known))
    kinds += random.choices(list(known), [weight for weight, _, _ in known.values()], k=count)
    for kind in kinds[:count]:
        _, usual, long = known[kind]
        seconds = long if random.random() < LONG_SHARE else random.uniform(0.02, usual)
        where = random.randrange(size), random.randrange(SHARDS)
        yield Fault(kind, *where, seconds, random.choice([UP, DOWN, None]), random.random() < 0.5)


class Injector:
    """Faults overlap, but each process, link or clock has one at a time."""

    def __init__(self, fleet, break_a_game):
        self._fleet, self._break_a_game = fleet, break_a_game
        self._locks = {}
        self.done = Counter()

    async def run(self, faults, pause):
        """Begin a fault every `pause` seconds, and return once all have healed."""
        async with asyncio.TaskGroup() as group:
            for fault in faults:
                target, inflict = self._plan(fault)
                group.create_task(self._inflict(fault, target, inflict))
                await asyncio.sleep(pause)

    def _plan(self, fault):
        fleet, kind = self._fleet, fault.kind
        if kind in fleet.store.faults:
            return fleet.store, lambda store, fault: store.faults[kind](fault)
        if kind == "game raised":
            return object(), lambda _, fault: self._break_a_game(fault.shard)
        if kind.endswith("clock stepped"):
            on_node = kind.startswith("node")
            return fleet.clocks[fault.shard % len(fleet.clocks)] if on_node else fleet.store.clock, _step
        what, _, how = kind.rpartition(" ")
        targets = {"node": fleet.nodes, "Redis link": fleet.store_links, "client link": fleet.client_links}
        blows = {
            "killed": _kill,
            "drained": _drain,
            "frozen": _freeze,
            "cut": _cut,
            "black-holed": _black_hole,
        }
        return targets[what][fault.index], blows[how]

    async def _inflict(self, fault, target, inflict):
        async with self._locks.setdefault(target, asyncio.Lock()):
            await inflict(target, fault)
        self.done[fault.kind] += 1


async def _step(clock, fault):
    step = CLOCK_STEPS[fault.shard // len(CLOCK_STEPS)]
    clock.step(step)
    await asyncio.sleep(2 + fault.seconds)
    clock.step(-step)


async def _drain(node, fault):
    await _kill(node, fault, Node.terminate)


async def _kill(process, fault, end=Node.kill):
    assert process.running, f"It had ended by itself:\n{process.log[-3000:]}"
    await asyncio.to_thread(end, process)
    await asyncio.sleep(fault.seconds)
    await async_wait_until(partial(_revive, process), "a process to come back", timeout=180, interval=0.1)


async def _revive(process):
    """As a supervisor would: a node that starts while Redis is out of reach exits, and is started again."""
    if not process.running:
        process.start(wait=False)
    return await asyncio.to_thread(process.is_ready)


async def _freeze(node, fault):
    node.send_signal(signal.SIGSTOP)
    await asyncio.sleep(fault.seconds)
    node.send_signal(signal.SIGCONT)


async def _cut(link, fault):
    link.cut()
    await asyncio.sleep(fault.seconds)
    link.heal()


async def _black_hole(link, fault):
    link.black_hole(fault.direction)
    await asyncio.sleep(fault.seconds)
    if fault.loses:
        link.cut()
    link.heal()
