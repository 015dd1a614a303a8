"""The settings that several commands share, and the check for mistyped variables."""

import os
from difflib import get_close_matches

import click

from sporefield.store.embedded.fetch import CHANNEL_VARIABLE
from sporefield.web.settings.flags import PREFIX, SECRETS, data_option, redis_option, setting

__all__ = ["SECRETS", "data_option", "redis_option", "setting", "unknown_variables"]


def unknown_variables(command: click.Command) -> list[str]:
    """A warning for each variable that looks like a setting, and that `command` does not read."""
    known = [str(option.envvar) for option in command.params if option.envvar]
    known += [CHANNEL_VARIABLE, *(PREFIX + name.upper() for name in SECRETS)]
    return [
        f"{name} is not a setting, and is ignored. The nearest is {_nearest(name, known)}."
        for name in sorted(os.environ)
        if name.upper().startswith(PREFIX) and name not in known
    ]


def _nearest(name: str, known: list[str]) -> str:
    own_parts = [one.removeprefix(PREFIX) for one in known]
    return PREFIX + get_close_matches(name.upper().removeprefix(PREFIX), own_parts, n=1, cutoff=0)[0]
