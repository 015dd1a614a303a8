"""The answer to each request. Importing a module registers its handlers."""

from sporefield.service.node import Node
from sporefield.service.requests import games, hello, identity, quick_match, records, replays, rooms
from sporefield.service.site import site_of

__all__ = ["games", "hello", "identity", "install", "quick_match", "records", "replays", "rooms"]


def install(node: Node) -> None:
    """Start the chores and listeners that requests rely on, once the node has reached Redis."""
    site_of(node).start()
