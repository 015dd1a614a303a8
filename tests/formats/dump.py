"""A Redis as JSON that any Redis or Valkey can load, with each key's life counted from the loading."""

import json
from pathlib import Path

SAMPLES = Path(__file__).with_name("samples")
FOR_EVER = [f"--keep-{what}-days=36500" for what in ("players", "replays", "ratings")]
"""Flags for a node that writes or opens a sample, which must not lapse as the years pass."""
PASS_SECONDS = 86_400


def sample(name):
    return SAMPLES / name


def sample_folders():
    return sorted(path for path in SAMPLES.iterdir() if path.is_dir())


def whole_sites():
    """The samples with a number for a name, which hold a little of everything."""
    return [folder for folder in sample_folders() if folder.name.isdecimal()]


def read_facts(folder):
    return json.loads((folder / "facts.json").read_text())


def read_dump(folder):
    return [json.loads(line) for line in (folder / "redis.jsonl").read_text().splitlines()]


def save(client, folder):
    """A line for each key: its name, the command that makes it, its milliseconds to live, and arguments."""
    lines = []
    for key in sorted(client.scan_iter()):
        command, arguments = _remake(client, key)
        texts = [argument.decode("latin-1") for argument in arguments]
        lines.append(json.dumps([key.decode(), command, client.pttl(key), texts]) + "\n")
    (folder / "redis.jsonl").write_text("".join(lines))


def load(client, folder):
    for key, command, life, texts in read_dump(folder):
        client.execute_command(command, key, *(text.encode("latin-1") for text in texts))
        client.pexpire(key, life)
        if ":player:" in key:
            _renew_passes(client, key)


def _renew_passes(client, player_key):
    """A pass holds the time at which it lapses, which is long past for a sample's."""
    now, _ = client.time()
    for field, _ in client.hscan_iter(player_key, match="pass:*"):
        client.hset(player_key, field, (now + PASS_SECONDS) * 1000)


def _remake(client, key):
    match client.type(key):
        case b"string":
            return "SET", [client.get(key)]
        case b"list":
            return "RPUSH", client.lrange(key, 0, -1)
        case b"set":
            return "SADD", sorted(client.smembers(key))
        case b"hash":
            return "HSET", [part for field in client.hgetall(key).items() for part in field]
        case b"zset":
            scored = client.zrange(key, 0, -1, withscores=True)
            return "ZADD", [part for member, score in scored for part in (b"%d" % score, member)]
        case other:
            raise TypeError(f"{key} is a {other}")
