"""Turns what a game raises, and what the node logs of it, into problems for its author."""

import logging
import traceback
from collections.abc import Callable
from itertools import dropwhile
from pathlib import Path

from sporefield.dev.messages import Problem

_NOT_THE_AUTHORS = (str(Path(__file__).parent.parent) + "/", "<frozen importlib")
_PLACES = ("room", "seat", "action", "ai", "request", "cause")


def problem_of(title: str, failure: BaseException) -> Problem:
    """Its traceback begins at the author's own code, if it passes through any."""
    told = traceback.TracebackException.from_exception(failure)
    frames = [frame for frame in told.stack if not frame.filename.endswith("importlib/__init__.py")]
    own = list(dropwhile(lambda frame: frame.filename.startswith(_NOT_THE_AUTHORS), frames))
    if own or isinstance(failure, SyntaxError):
        told.stack[:] = [frame for frame in own if not frame.filename.startswith("<frozen importlib")]
    # A message may hold half of a surrogate pair, which cannot be sent.
    return Problem(title, "".join(told.format()).rstrip().encode(errors="backslashreplace").decode())


class ProblemHandler(logging.Handler):
    def __init__(self, tell: Callable[[Problem], None]) -> None:
        super().__init__(logging.WARNING)
        self._tell = tell

    def emit(self, record: logging.LogRecord) -> None:
        title, _, detail = record.getMessage().partition("\n")
        places = [f"{name}: {value}" for name in _PLACES if (value := vars(record).get(name)) is not None]
        title = title[:1].upper() + title[1:] + (f" ({', '.join(places)})" if places else "")
        failure = record.exc_info[1] if record.exc_info else None
        self._tell(problem_of(title, failure) if failure else Problem(title, detail.rstrip()))
