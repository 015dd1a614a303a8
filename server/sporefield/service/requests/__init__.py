"""The answer to each request. Importing a module registers its handlers."""

from sporefield.service.node import Node
from sporefield.service.requests import games, hello, rooms

__all__ = ["games", "hello", "install", "rooms"]


def install(node: Node) -> None:
    """Start the chores and listeners that requests rely on."""
