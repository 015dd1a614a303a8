"""Turns what a game raises, and what the node logs of it, into problems for its author."""

import logging
import re
import sysconfig
import traceback
from collections.abc import Callable
from pathlib import Path

from sporefield.dev.messages import Problem

_SERVER = f"{Path(__file__).parent.parent}/"
_PYTHON = f"{sysconfig.get_path('stdlib')}/"
_PLACES = ("room", "seat", "action", "ai", "request", "cause")

_HEADING = "Traceback (most recent call last):\n"
_CHAIN = re.compile(r"\n\n(?:The above exception was|During handling of the above) .*:\n\n")
_FRAME = re.compile(r'^  File "(.*)", line .*\n(?:(?:    |  \[Previous line).*\n)*', re.MULTILINE)


def problem_of(title: str, failure: BaseException) -> Problem:
    text = "".join(traceback.format_exception(failure))
    # A message may hold half of a surrogate pair, which cannot be sent.
    return Problem(title, cause_first(text).encode(errors="backslashreplace").decode())


def cause_first(text: str) -> str:
    """Reorders a traceback. It works on text, which is all that an AI's process sends."""
    return "\n\nIt came after ".join(map(_one_exception, reversed(_CHAIN.split(text))))


def _one_exception(text: str) -> str:
    frames = list(_FRAME.finditer(text))[::-1]
    own = [frame[0] for frame in frames if _is_the_authors(frame[1])]
    ours = [
        frame[0].partition("\n")[0].replace(_SERVER, "") for frame in frames if frame[1].startswith(_SERVER)
    ]
    parts = [_FRAME.sub("", text).removeprefix(_HEADING).rstrip()]
    if own:
        parts.append("In your code, most recent call first:\n" + "".join(own).rstrip())
    if ours:
        parts.append("In sporefield:\n" + "\n".join(ours))
    return "\n".join(parts)


def _is_the_authors(file: str) -> bool:
    """Or that of a library of theirs, which may lie inside Python's own folder."""
    return not file.startswith((_SERVER, "<frozen ")) and (
        "-packages/" in file or not file.startswith(_PYTHON)
    )


class ProblemHandler(logging.Handler):
    def __init__(self, tell: Callable[[Problem], None]) -> None:
        super().__init__(logging.WARNING)
        self._tell = tell

    def emit(self, record: logging.LogRecord) -> None:
        title, _, detail = record.getMessage().partition("\n")
        places = [f"{name}: {value}" for name in _PLACES if (value := vars(record).get(name)) is not None]
        title = title[:1].upper() + title[1:] + (f" ({', '.join(places)})" if places else "")
        failure = record.exc_info[1] if record.exc_info else None
        self._tell(problem_of(title, failure) if failure else Problem(title, cause_first(detail)))
