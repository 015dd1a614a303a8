"""A site's accent colour, shaded for each theme until text in it, and on it, can be read."""

import re
from typing import NamedTuple

import msgspec

from sporefield.engine import Refused
from sporefield.room.text import quoted

_HEX = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})", re.IGNORECASE)
_LEAST_CONTRAST = 4.5
"""WCAG's level AA, for small text."""
_TINT = 0.12


class _Theme(NamedTuple):
    panel: bytes
    hardest: bytes
    """The background on which text is hardest to read."""
    towards: bytes


# The first two of each are in the page's tokens.css.
_THEMES = {
    "light": _Theme(*map(bytes.fromhex, ("fcfaf2", "e8e2cf", "000000"))),
    "dark": _Theme(*map(bytes.fromhex, ("18231b", "18231b", "ffffff"))),
}


class Shades(msgspec.Struct):
    accent: str
    soft: str


def shades_of(colour: str) -> dict[str, Shades]:
    """By theme. Raises `Refused`."""
    if not (match := _HEX.fullmatch(colour.strip())):
        raise Refused(f"Its accent must be a colour in hex, such as #5b4bc4, and not {quoted(colour)}.")
    digits = match[1] if len(match[1]) == 6 else "".join(2 * digit for digit in match[1])
    return {name: _shade(bytes.fromhex(digits), theme) for name, theme in _THEMES.items()}


def _shade(colour: bytes, theme: _Theme) -> Shades:
    soft = _mix(theme.panel, colour, _TINT)
    accent = next(
        shade
        for shade in (_mix(colour, theme.towards, percent / 100) for percent in range(101))
        if min(_contrast(shade, soft), _contrast(shade, theme.hardest)) >= _LEAST_CONTRAST
    )
    return Shades(f"#{accent.hex()}", f"#{soft.hex()}")


def _mix(base: bytes, other: bytes, share: float) -> bytes:
    return bytes(round(a + (b - a) * share) for a, b in zip(base, other, strict=True))


def _contrast(one: bytes, other: bytes) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: bytes) -> float:
    parts = (byte / 255 for byte in colour)
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
