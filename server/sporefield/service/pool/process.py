"""One process of a pool: `python -m sporefield.service.pool.process NICENESS [OFFERED_GAME...]`, or a fork.

Its standard input is a socket, on which it gets tasks and sends their results.
"""

import gc
import math
import os
import pickle
import signal
import sys
import time
import traceback
from typing import BinaryIO, NoReturn

HURRY = signal.SIGUSR1
"""Tells the process that its time is up."""
ORPHAN_SECONDS = 5


def main() -> None:
    line = _settle(0, int(sys.argv[1]))
    # Imported only now, at the lower priority.
    from sporefield.room import catalog

    with catalog.using(catalog.Catalog(tuple(sys.argv[2:]))):
        for game in catalog.game_ids():
            catalog.find_game(game)
        _work(line)


def work_as_copy(line: int, niceness: int) -> NoReturn:
    """After a fork. It lets go of all that belongs to the program, and never returns into it."""
    try:
        gc.freeze()  # Or the program's garbage would be finalised twice.
        signal.set_wakeup_fd(-1)
        for number in signal.valid_signals():
            if callable(signal.getsignal(number)) or number == signal.SIGALRM:
                signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        nothing = os.open(os.devnull, os.O_RDWR)
        # Replaced and not closed, so that an old object never writes to a new file that has its number.
        for file in {*map(int, os.listdir("/dev/fd"))} - {2, line, nothing}:
            os.dup2(nothing, file)
        os.dup2(2, 1)
        # New ones, so that what the program has printed and not yet flushed does not appear twice.
        sys.stdout = sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
        _work(_settle(line, niceness))
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def _settle(line: int, niceness: int) -> int:
    """Returns a number for the line that no game will read or write by mistake."""
    # The node decides when its pools' processes end, also when Ctrl-C reaches the whole process group.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(niceness)
    own = os.dup(line)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), line)
    return own


def _work(line: int) -> None:
    from sporefield.engine import Budget, Refused

    tasks, results = os.fdopen(line, "rb"), os.fdopen(os.dup(line), "wb")
    stop_at = 0.0

    def hurry(*_: object) -> None:
        nonlocal stop_at
        stop_at = 0.0

    signal.signal(HURRY, hurry)
    budget = Budget(time_is_up=lambda: time.monotonic() >= stop_at)
    _send(results, ("ready", None))
    while header := _next_header(tasks):
        stop_at = math.inf
        function, args, seconds, limit = pickle.loads(tasks.read(int.from_bytes(header, "big")))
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


def _next_header(tasks: BinaryIO) -> bytes:
    try:
        return tasks.read(4)
    except ConnectionError:  # The node was killed with a result unread.
        return b""


def _send(results: BinaryIO, outcome: object) -> None:
    data = pickle.dumps(outcome)
    try:
        results.write(len(data).to_bytes(4, "big") + data)
        results.flush()
    except ConnectionError:
        os._exit(0)


if __name__ == "__main__":
    main()
