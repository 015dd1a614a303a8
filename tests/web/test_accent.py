import re
from itertools import product

import pytest

from sporefield.web.accent import shades_of
from tests.support.checkout import ROOT

_, LIGHT, DARK, *_ = (ROOT / "client_web/src/styles/tokens.css").read_text().split(":root")


def contrast(*colours):
    def luminance(colour):
        parts = [byte / 255 for byte in bytes.fromhex(colour[1:])]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return sum(share * part for share, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize(("theme", "sheet"), [("light", LIGHT), ("dark", DARK)], ids=["light", "dark"])
def test_any_accent_leaves_text_readable_among_the_pages_own_colours(theme, sheet):
    tokens = dict(re.findall(r"--([\w-]+): (#\w{6});", sheet))
    for digits in product("0369cf", repeat=3):
        shades = shades_of("#" + "".join(digits))[theme]
        for other in shades.soft, *(tokens[name] for name in ("bg", "panel", "sunken", "on-accent")):
            assert contrast(shades.accent, other) >= 4.5, digits
        for text in "ink", "muted":
            assert contrast(tokens[text], shades.soft) >= 4.5, digits


@pytest.mark.parametrize("typed", ["#5544cc", " #54C ", "5544CC"])
def test_a_readable_accent_is_kept_as_it_was_typed(typed):
    assert shades_of(typed)["light"].accent == "#5544cc"
