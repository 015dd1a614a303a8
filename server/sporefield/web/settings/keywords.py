"""The flags of `serve` as keywords in Python, checked by the flags themselves."""

from collections.abc import Mapping
from difflib import get_close_matches
from os import PathLike
from typing import Any

import click

from sporefield.web.settings.flags import SECRETS, secrets
from sporefield.web.settings.serving import default_ai_workers, serve_settings

_COMMAND = serve_settings(click.Command("serve"))
_FLAGS = {str(flag.name): flag for flag in _COMMAND.params}
_NEGATED = {f"no_{name}": name for name, flag in _FLAGS.items() if flag.secondary_opts}


def read_keywords(keywords: Mapping[str, object]) -> dict[str, Any]:
    """The settings that were given, and the secrets. Raises `TypeError` or `ValueError`."""
    settings: dict[str, Any] = {"ai_workers": default_ai_workers(), **secrets()}
    for name, value in keywords.items():
        if name not in (known := [*_FLAGS, *_NEGATED, *SECRETS]):
            (nearest,) = get_close_matches(name.lower(), known, n=1, cutoff=0)
            raise TypeError(f"serve() has no keyword “{name}”. The nearest is “{nearest}”.")
        if value is None:
            continue
        if name in SECRETS:
            if not isinstance(value, str):
                raise TypeError(f"“{name}” must be a str, not {type(value).__name__}.")
            settings[name] = value.strip() or None
        elif name not in _NEGATED:
            settings[name] = _read(name, _FLAGS[name], value)
        elif keywords.get(switch := _NEGATED[name]) is None:
            settings[switch] = not _read(name, _FLAGS[switch], value)
        else:
            raise TypeError(f"Give serve() either “{switch}” or “{name}”.")
    if settings.pop("workers", 1) != 1:
        raise ValueError("serve() runs one node. For more “workers”, use the command `sporefield serve`.")
    return settings


def _read(name: str, flag: click.Parameter, value: object) -> Any:
    several = value if flag.multiple and isinstance(value, list | tuple | set | frozenset) else [value]
    typed = [_as_typed(name, one) for one in several]
    context = click.Context(_COMMAND)
    try:
        return flag.process_value(context, typed if flag.multiple else typed[0])
    except click.BadParameter as error:
        raise ValueError(f"Invalid value for “{name}”: {error.message}") from None


def _as_typed(name: str, value: object) -> str:
    """Through text, so that a port of 80.5 or True is refused as it would be in a flag."""
    if not isinstance(value, str | int | float | PathLike):
        raise TypeError(f"“{name}” cannot be a {type(value).__name__}.")
    return str(value)
