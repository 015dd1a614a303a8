"""One process of a pool: `python -m sporefield.service.pool.process NICENESS`."""

import math
import os
import pickle
import signal
import sys
import time
import traceback
from typing import BinaryIO

HURRY = signal.SIGUSR1
"""Tells the process that its time is up."""
ORPHAN_SECONDS = 5


def main() -> None:
    # The node decides when its pools' processes end, also when Ctrl-C reaches the whole process group.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(int(sys.argv[1]))
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A game's print() must not reach the results.

    from sporefield.engine import Budget, Refused
    from sporefield.room.catalog import known_games

    known_games()
    stop_at = 0.0

    def hurry(*_: object) -> None:
        nonlocal stop_at
        stop_at = 0.0

    signal.signal(HURRY, hurry)
    budget = Budget(time_is_up=lambda: time.monotonic() >= stop_at)
    _send(results, ("ready", None))
    while header := sys.stdin.buffer.read(4):
        stop_at = math.inf
        function, args, seconds, limit = pickle.loads(sys.stdin.buffer.read(int.from_bytes(header, "big")))
        stop_at = min(stop_at, time.monotonic() + seconds)
        # The node kills a hung process. If the node itself has been killed, this does.
        signal.alarm(math.ceil(limit) + ORPHAN_SECONDS)
        try:
            outcome = ("done", function(*args, budget))
        except Refused as refusal:
            outcome = ("refused", refusal)
        except Exception:
            outcome = ("error", traceback.format_exc())
        signal.alarm(0)
        _send(results, outcome)


def _send(results: BinaryIO, outcome: object) -> None:
    data = pickle.dumps(outcome)
    try:
        results.write(len(data).to_bytes(4, "big") + data)
        results.flush()
    except BrokenPipeError:
        os._exit(0)


if __name__ == "__main__":
    main()
