"""Log lines, as text or as JSON. Fields passed in `extra` are quoted, so no user's text can forge a line."""

import json
import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from typing import Any

SPARING_LINES = 5
SPARING_SECONDS = 60
LONGEST_FIELD = 200

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


def _fields(record: logging.LogRecord) -> dict[str, object]:
    return {name: value for name, value in vars(record).items() if name not in _STANDARD}


class _Text(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        fields = (f" {name}={json.dumps(value, default=str)}" for name, value in _fields(record).items())
        return f"{self.formatTime(record)} {record.levelname.lower()}: {record.message}{''.join(fields)}"


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **_fields(record),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)


class Sparingly:
    """A warning that any visitor can cause. In a minute it takes a few lines, and none of them twice."""

    def __init__(self, log: logging.Logger, message: str) -> None:
        self._log, self._message = log, message
        self._said: list[dict[str, str]] = []
        self._until = 0.0
        self._unlogged = 0

    def warn(self, **fields: str) -> None:
        now = time.monotonic()
        if now >= self._until:
            self._said, self._until = [], now + SPARING_SECONDS
        fields = {name: value[:LONGEST_FIELD] for name, value in fields.items()}
        if fields in self._said or len(self._said) >= SPARING_LINES:
            self._unlogged += 1
            return
        self._said.append(fields)
        self._log.warning(self._message, extra={**fields, "unlogged": self._unlogged})
        self._unlogged = 0


def _handler(log_format: str) -> logging.Handler:
    handler = logging.StreamHandler()
    handler.setFormatter(_Json() if log_format == "json" else _Text())
    return handler


def configure_logs(log_format: str, level: str) -> None:
    logging.basicConfig(handlers=[_handler(log_format)], level=logging.WARNING, force=True)
    logging.getLogger("sporefield").setLevel(level.upper())


_wishes: dict[str, list[tuple[object, Any]]] = {}
"""For each attribute of our logger: the program's own value, and then that of each node that asks for one."""


@contextmanager
def own_logs(log_format: str | None, level: str | None) -> Iterator[None]:
    """For a node in someone else's program. It changes only our logger, and only as far as asked."""
    with ExitStack() as stack:
        if level:
            stack.enter_context(_wish("level", logging.getLevelNamesMapping()[level.upper()]))
        if log_format:
            stack.enter_context(_wish("handlers", [_handler(log_format)]))
            stack.enter_context(_wish("propagate", False))
        yield


@contextmanager
def _wish(attribute: str, value: object) -> Iterator[None]:
    """The latest wish holds. Nodes may end in any order."""
    logger, wish = logging.getLogger("sporefield"), (object(), value)
    wishes = _wishes.setdefault(attribute, [(None, getattr(logger, attribute))])

    def grant() -> None:
        setattr(logger, attribute, wishes[-1][1])
        logger.setLevel(logger.level)  # Loggers cache whether each level is on.

    wishes.append(wish)
    grant()
    try:
        yield
    finally:
        wishes.remove(wish)
        grant()
        if len(wishes) == 1:
            del _wishes[attribute]
