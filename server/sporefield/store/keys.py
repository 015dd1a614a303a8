"""The name of every key. The first letter of an id is its hash tag, so all that it owns is in one slot."""

from sporefield.room.ids import ALPHABET, SHARDS

LAYOUT_VERSION = 1
"""Part of every name. Values that are records carry a version of their own as well."""

_ROOT = f"sf{LAYOUT_VERSION}"


def shard(number: int) -> str:
    return f"{_ROOT}:{{{ALPHABET[number]}}}:"


def owned(identifier: str, kind: str) -> str:
    return f"{_ROOT}:{{{identifier[0]}}}:{kind}:{identifier}"


def room(code: str) -> str:
    """Hash: `head`, the last commit as `seq:id`; `snapshot`; and receipts, which outlast the other two.

    A receipt's field is `player:key`, and its value the `seq` that answered that request.
    """
    return owned(code, "room")


def log(code: str) -> str:
    """List: the room's latest entries."""
    return owned(code, "log")


def chat(code: str) -> str:
    """List: the room's latest chat events."""
    return owned(code, "chat")


def older_receipts(code: str) -> str:
    """Hash: the receipts that the room's own hash held when it last started afresh."""
    return owned(code, "receipts")


CREATED = "room"


def create_receipt(number: int, player: str, key: str) -> str:
    """Hash: under `CREATED`, the room that answered a request's key; for the API, also its `fingerprint`."""
    return f"{shard(number)}create:{player}:{key}"


def tape(replay: str) -> str:
    """String: a match's steps, end to end."""
    return owned(replay, "tape")


def payer(replay: str) -> str:
    """String: a hash of the address from which a match was started, until the match is settled."""
    return owned(replay, "payer")


def match(replay: str) -> str:
    """String: a finished match's record."""
    return owned(replay, "match")


def delivery(replay: str) -> str:
    """Hash: a result that the webhook owes. It has `version`, `room`, and the match's `record` until that
    has become the `body`. After a failure it has `attempts`, the time of the `first`, and the `failure`."""
    return owned(replay, "delivery")


def webhook_backlog(number: int) -> str:
    """Sorted set: the replays that have a `delivery`, by when it was made."""
    return shard(number) + "backlog"


def deliveries_due(number: int) -> str:
    """Sorted set: those of them that have not been given up, by the time of their next attempt."""
    return shard(number) + "deliveries"


def watched_matches(number: int) -> str:
    """Sorted set: `replay:room` of running matches whose end the webhook must hear of, by the next check."""
    return shard(number) + "watched"


def player(player_id: str) -> str:
    """Hash: `version`, `name`, `revision`, `banned`, `deleted`, the hash of the latest code as `transfer`,
    and for each token `token:<hash>`, with when it was last used. A user's also has `user`, `given_name`,
    `life_before_ban`, and for each pass `pass:<hash>`, with when it lapses."""
    return owned(player_id, "player")


def salt() -> str:
    """Hash: `version`, and the `salt` with which a user's `sub` is hashed to their player id."""
    return _LADDER + "salt"


def transfer(digest: str) -> str:
    """String: the player who made the transfer code with this hash."""
    return f"{shard(transfer_shard(digest))}transfer:{digest}"


def transfer_shard(digest: str) -> int:
    return int(digest, 16) % SHARDS


def changed_players(number: int) -> str:
    """Sorted set: players who were lately renamed, banned or deleted, by when."""
    return shard(number) + "changed"


def history(player_id: str) -> str:
    """Sorted set: `ended:replay` of each of the player's matches, in lexical order."""
    return owned(player_id, "history")


def aborts(player_id: str) -> str:
    """Sorted set: the quick matches that the player has lately aborted, by when."""
    return owned(player_id, "aborts")


def analysis(replay: str) -> str:
    """Hash: `version`, `failures`, and either `total` with a field for each moment done, or `result`."""
    return owned(replay, "analysis")


def analysing(number: int) -> str:
    """Set: the replays that wait for the coach."""
    return shard(number) + "analysing"


def ratings(game: str) -> str:
    """Hash: each player's rating."""
    return f"{_LADDER}ratings:{game}"


def leaderboard(game: str) -> str:
    """Sorted set: the rated players who are not banned, by their rating, established ones first."""
    return f"{_LADDER}leaderboard:{game}"


def ratings_expiry(game: str) -> str:
    """Sorted set: the rated players, by when their rating lapses."""
    return f"{_LADDER}lapses:{game}"


def rating_receipt(replay: str) -> str:
    """String: what a match did to each seat's rating. While it exists, that match is not rated again."""
    return f"{_LADDER}rated:{replay}"


def queue(game: str) -> str:
    """Sorted set: the players who wait for a quick match, by when they came."""
    return f"{_QUEUES}queue:{game}"


def queue_seen(game: str) -> str:
    """Sorted set: the same players, by when a node last vouched for their connection."""
    return f"{_QUEUES}seen:{game}"


def paired(game: str, player_id: str) -> str:
    """String: the room of the player's latest pairing."""
    return f"{_QUEUES}paired:{game}:{player_id}"


def stopped(game: str, player_id: str) -> str:
    """String: why the player was just taken out of the queue, for the nodes on which they waited."""
    return f"{_QUEUES}stopped:{game}:{player_id}"


def pairing(code: str) -> str:
    """List: the two players of a room that quick match is about to open."""
    return f"{_QUEUES}pairing:{code}"


def bots() -> str:
    """Hash: each served bot's offer."""
    return shard(BOTS_SHARD) + "bots"


def rooms_of(player_id: str) -> str:
    """Sorted set: rooms that the player has entered. The rooms themselves say if they are still in them."""
    return owned(player_id, "rooms")


def rooms_from(address_id: str) -> str:
    """Sorted set: rooms that were opened from an address."""
    return owned(address_id, "opened")


def rate(bucket: str) -> str:
    """String: the debt of one rate's bucket, in milliseconds. It expires as the debt runs out."""
    return f"{_COUNTS}rate:{bucket}"


def connections(node: str) -> str:
    """Hash: a node's open connections, by a hash of the player or the address."""
    return f"{_COUNTS}connections:{node}"


def counting_nodes() -> str:
    """Set: the `connections` keys of the nodes that are alive."""
    return _COUNTS + "counting"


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
    """Hash: `beat`, when a node last served, by Redis's clock; `ahead`, how far the site's time was ahead of
    that; `paused`, all downtime so far; and each node's lease, its epoch, and until when it is suspect."""
    return shard(number) + "clock"


def presence(number: int, node: str) -> str:
    """Set: the rooms in which a node holds connections."""
    return f"{shard(number)}presence:{node}"


def node_channel(number: int, node: str) -> str:
    return f"{shard(number)}to:{node}"


def list_channel(number: int) -> str:
    """Tells every node that a room of this shard has changed its line in the room list."""
    return shard(number) + "relisted"


NOTICE_CHANNEL = shard(0) + "notices"

# One script has to see both players of a match, so ratings are in one shard, as are queues and counts.
LADDER_SHARD = 1
QUEUE_SHARD = 2
COUNTS_SHARD = 3
BOTS_SHARD = QUEUE_SHARD
_LADDER, _QUEUES, _COUNTS = shard(LADDER_SHARD), shard(QUEUE_SHARD), shard(COUNTS_SHARD)
