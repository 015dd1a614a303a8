"""The rights that a Redis user needs, and which of them a user lacks."""

import re

from sporefield.store import keys
from sporefield.store.client.connection import Connection

PATTERN = keys.shard(0).partition("{")[0] + "*"
"""Every key and every channel matches it."""

COMMAND_RULES = (
    "+@string +@hash +@list +@set +@sortedset +del +unlink +exists +expire +pexpire +ttl +pttl +type +rename "
    "+scan +eval +evalsha +spublish +ssubscribe +ping +info +time +wait +select +cluster|slots"
)
"""As `ACL SETUSER` takes them. Whole families are named, so that a new release seldom needs more."""

# Redis judges only a well-formed command, so each stands under arguments that fit it. K is one of our keys.
_EXAMPLES = {
    "": "cluster|slots info ping time",
    "0": "scan select",
    "0 0": "eval evalsha wait",
    "K": "del exists get getdel hgetall hkeys hlen pttl scard smembers ssubscribe strlen ttl type unlink "
    "zcard",
    "K K": "rename",
    "K 0": "append expire hdel hexists hget hmget pexpire rpush sadd set spublish srem zrem zscan zscore",
    "K 0 0": "hincrby hset hsetnx lrange ltrim zadd zcount zrange zrangebyscore zremrangebylex "
    "zremrangebyscore zrevrange zrevrangebylex",
}
COMMANDS = {name: arguments for arguments, names in _EXAMPLES.items() for name in names.split()}
"""Every command that a node sends."""

# A script may ask this of its own user, where `ACL DRYRUN` needs an administrator. Only a command that will
# be refused is sent, because only its error says whether Redis minds the command or its target.
_REFUSALS = """#!lua flags=no-writes
local refusals = {}
for index = 1, #ARGV do
  local words = {}
  for word in string.gmatch(ARGV[index], '%S+') do words[#words + 1] = word end
  local known, allowed = pcall(redis.acl_check_cmd, unpack(words))
  refusals[index] = not (known and allowed) and redis.pcall(unpack(words)).err
end
return refusals
"""
_TARGET = re.compile(rb"(?:access|publish) .*?(key|channel)")


async def missing_rules(connection: Connection, unused: set[str]) -> list[str]:
    """The rules to add, leaving out `unused` commands. Raises `ErrorReply` if the user may run no script."""
    names = sorted(COMMANDS.keys() - unused)
    examples = [f"{name.replace('|', ' ')} {COMMANDS[name]}".replace("K", keys.due(0)) for name in names]
    refusals = await connection.call("EVAL", _REFUSALS, 0, *examples)
    rules = {_mending(name, refusal) for name, refusal in zip(names, refusals, strict=True) if refusal}
    return sorted(rules)


def _mending(command: str, refusal: bytes) -> str:
    if target := _TARGET.search(refusal):
        return ("~" if target[1] == b"key" else "&") + PATTERN
    return f"+{command}"
