"""Flags that are also `SPOREFIELD_*` variables."""

import math
import os
import re
from collections.abc import Callable
from dataclasses import MISSING, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import click

from sporefield.config import Config
from sporefield.store.embedded.fetch import CHANNEL_VARIABLE

F = TypeVar("F", bound=Callable[..., Any])

_PREFIX = "SPOREFIELD_"
SECRETS = ("jwt_secret", "api_key", "webhook_secret")
"""Variables only, because every user of a machine can read a process's flags."""
_QUOTED = re.compile(r"""(["'])((?:(?!\1).)*)\1""")
_DEFAULTS = {field.name: field.default for field in fields(Config) if field.default is not MISSING}


class FiniteRange(click.FloatRange):
    """Python reads `nan` and `inf` as numbers, and `nan` is inside every range."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


def memory_size(value: str) -> int:
    """In bytes. Every spelling of a unit is a power of 1024."""
    typed = re.fullmatch(r"(\d{1,15}(?:\.\d+)?)\s*(?:([kmgt])i?)?b?", str(value).strip().lower())
    size = round(float(typed[1]) * 1024 ** " kmgt".index(typed[2] or " ")) if typed else 0
    if not 16 << 20 <= size < 1 << 63:
        raise click.BadParameter(f"{value} is not a size of 16MB or more, such as 512MB or 2GB.")
    return size


class _Setting(click.Option):
    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        return _unquoted(super().resolve_envvar_value(ctx) or "") or None


def _unquoted(text: str) -> str:
    """Some readers of a file of variables, such as Docker's, keep its quotes and carriage returns."""
    quoted = _QUOTED.fullmatch(text.strip())
    return (quoted[2] if quoted else text).strip()


def _split(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    """A repeatable flag's values may also stand between commas or spaces."""
    return tuple(_unquoted(word) for word in " ".join(values).replace(",", " ").split())


class Name(click.types.StringParamType):
    """In a variable, only a comma ends one."""

    envvar_list_splitter = ","


def names(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    """Values between commas, each of which may hold spaces."""
    return tuple(name for typed in ",".join(values).split(",") if (name := _unquoted(typed)))


def secrets() -> dict[str, str | None]:
    return {name: _unquoted(os.environ.get(_PREFIX + name.upper(), "")) or None for name in SECRETS}


def unknown_variables(command: click.Command) -> list[str]:
    """A warning for each variable that looks like a setting, and that `command` does not read."""
    known = [str(option.envvar) for option in command.params if option.envvar]
    known += [CHANNEL_VARIABLE, *(_PREFIX + name.upper() for name in SECRETS)]
    return [
        f"{name} is not a setting, and is ignored. The nearest is {_nearest(name, known)}."
        for name in sorted(os.environ)
        if name.upper().startswith(_PREFIX) and name not in known
    ]


def _nearest(name: str, known: list[str]) -> str:
    own_parts = [one.removeprefix(_PREFIX) for one in known]
    return _PREFIX + get_close_matches(name.upper().removeprefix(_PREFIX), own_parts, n=1, cutoff=0)[0]


def setting(flag: str, help: str, **more: Any) -> Callable[[F], F]:
    """A flag with its variable, and with the default that `Config` has for it."""
    name = flag.partition("/")[0].removeprefix("--").replace("-", "_")
    if name in _DEFAULTS:
        more.setdefault("default", _DEFAULTS[name])
    if more.get("multiple"):
        more.setdefault("callback", _split)
    more |= {"envvar": _PREFIX + name.upper(), "show_envvar": True, "show_default": True}
    return click.option(flag, name, cls=_Setting, help=help, **more)


redis_option = setting(
    "--redis",
    "Redis 7 or Valkey: redis://, rediss://, unix://, redis+sentinel:// or redis+cluster://. "
    "Without it, a private one runs in --data.",
    metavar="URL",
)
data_option = setting(
    "--data",
    "The private Redis's folder; by default ~/.local/share/sporefield on Linux.",
    type=click.Path(path_type=Path),
    metavar="DIR",
)
