"""Failures that the store reports to its callers."""


class StartupError(Exception):
    """The server cannot start. The message is one line that names the cause, for whoever ran it."""
