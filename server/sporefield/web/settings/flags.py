"""Flags that are also `SPOREFIELD_*` variables."""

import math
import os
import re
from collections.abc import Callable
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any, TypeVar

import click

from sporefield.config import Config
from sporefield.engine import Refused
from sporefield.room.text import clean_chat

F = TypeVar("F", bound=Callable[..., Any])

PREFIX = "SPOREFIELD_"
SECRETS = ("jwt_secret", "api_key", "webhook_secret")
"""Variables only, because every user of a machine can read a process's flags."""
LONGEST_TITLE = 100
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


def site_title(value: str) -> str | None:
    complaint = f"A title has 1 to {LONGEST_TITLE} visible characters."
    try:
        title = clean_chat(value) if value.strip() else None
        value.encode()
    except Refused:
        raise click.BadParameter(complaint) from None
    except UnicodeError:
        raise click.BadParameter("The title is not in the encoding of this system's locale.") from None
    if title and len(title) > LONGEST_TITLE:
        raise click.BadParameter(complaint)
    return title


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


def secrets() -> dict[str, Any]:
    return {name: _unquoted(os.environ.get(PREFIX + name.upper(), "")) or None for name in SECRETS}


def setting(flag: str, help: str, **more: Any) -> Callable[[F], F]:
    """A flag with its variable, and with the default that `Config` has for it."""
    name = flag.partition("/")[0].removeprefix("--").replace("-", "_")
    if name in _DEFAULTS:
        more.setdefault("default", _DEFAULTS[name])
    if more.get("multiple"):
        more.setdefault("callback", _split)
    more |= {"envvar": PREFIX + name.upper(), "show_envvar": True, "show_default": True}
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
