"""The name of every key. The first letter of an id is its hash tag, so all that it owns is in one slot."""

from sporefield.lobby.ids import ALPHABET

LAYOUT_VERSION = 1
"""Part of every name. Values that are records carry a version of their own as well."""

_ROOT = f"sf{LAYOUT_VERSION}"


def shard(number: int) -> str:
    return f"{_ROOT}:{{{ALPHABET[number]}}}:"


def owned(identifier: str, kind: str) -> str:
    return f"{_ROOT}:{{{identifier[0]}}}:{kind}:{identifier}"


def room(code: str) -> str:
    """Hash: `head`, the last commit as `seq:id`, and `snapshot`."""
    return owned(code, "room")


def log(code: str) -> str:
    """List: the room's latest entries."""
    return owned(code, "log")


def chat(code: str) -> str:
    """List: the room's latest chat events."""
    return owned(code, "chat")


def act_receipt(code: str, player: str, key: str) -> str:
    """String: the `seq` that answered a request's key."""
    return f"{_ROOT}:{{{code[0]}}}:act:{code}:{player}:{key}"


def create_receipt(number: int, player: str, key: str) -> str:
    """String: the room that answered a request's key."""
    return f"{shard(number)}create:{player}:{key}"


def tape(replay: str) -> str:
    """String: a match's steps, end to end."""
    return owned(replay, "tape")


def match(replay: str) -> str:
    """String: a finished match's record."""
    return owned(replay, "match")


def player(player_id: str) -> str:
    """Hash: `name`, `banned`, and a field for the hash of each token."""
    return owned(player_id, "player")


def rooms_of(player_id: str) -> str:
    """Sorted set: rooms that the player has entered. The rooms themselves say if they are still in them."""
    return owned(player_id, "rooms")


def rooms_from(address_id: str) -> str:
    """Sorted set: rooms that were opened from an address."""
    return owned(address_id, "opened")


def due(number: int) -> str:
    """Sorted set: room codes and `kind:id` chores, by when they next need a node."""
    return shard(number) + "due"


def directory(number: int) -> str:
    """Sorted set: `created:code` of each listed room, in lexical order."""
    return shard(number) + "directory"


def listings(number: int) -> str:
    """Hash: each listed room's line in the room list."""
    return shard(number) + "listings"


def clock(number: int) -> str:
    """Hash: `beat`, the last time that a node served; `paused`, all downtime so far; each node's lease."""
    return shard(number) + "clock"


def presence(number: int, node: str) -> str:
    """Set: the rooms in which a node holds connections."""
    return f"{shard(number)}presence:{node}"


def node_channel(number: int, node: str) -> str:
    return f"{shard(number)}to:{node}"


NOTICE_CHANNEL = shard(0) + "notices"
