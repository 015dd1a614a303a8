"""Failures that the store reports to its callers."""


class StartupError(Exception):
    """The server cannot start. The message is one line that names the cause, for whoever ran it."""


class StoreError(Exception):
    """Redis did not answer, or answered with an error. A write may or may not have happened."""


class StoreFull(StoreError):
    """Redis is at its memory limit, and did not make this write."""


class ErrorReply(StoreError):
    """Redis answered, with an error."""
