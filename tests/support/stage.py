"""Everything that one test, module or session has started, ended together."""

import itertools
from contextlib import ExitStack

from tests.support.link import Link
from tests.support.node import Node
from tests.support.redis_server import RedisServer


class Stage(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.nodes = []
        self._numbers = itertools.count(1)
        self._redis = None

    @property
    def redis(self):
        """The Redis that this stage's nodes share, started on first use."""
        self._redis = self._redis or self.start_redis()
        return self._redis

    def start_redis(self, *config, **options):
        return self.enter_context(RedisServer(self._new_folder("redis"), *config, **options))

    def start_node(self, *flags, redis=None, private=False, wait=True, **options):
        """A node on `redis` (a URL or a server), on the shared Redis, or with `private` on its own."""
        node = Node(
            self._new_folder("node"), *flags, redis=None if private else redis or self.redis, **options
        )
        self.nodes.append(node)
        self.callback(node.close)
        return node.start(wait=wait)

    def start_link(self, target):
        """A link to a port, or to anything that has one."""
        return self.enter_context(Link(getattr(target, "port", target)))

    def _new_folder(self, kind):
        return self.folder / f"{kind}-{next(self._numbers)}"
