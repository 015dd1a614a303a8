"""The code that the docs show, taken from the pages themselves."""

import re
import subprocess

from tests.support.checkout import ROOT
from tests.support.node import SPOREFIELD

_TITLED_BLOCK = re.compile(r'^```(\w+) title="([^"]+)"\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def read_page(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def extract(page, folder):
    """Write each titled code block of `docs/<page>` into `folder`, but for the diffs, and return that."""
    for language, name, code in _TITLED_BLOCK.findall(read_page(page)):
        if language != "diff":
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(code, encoding="utf-8")
    return folder


def apply_diffs(text, folder):
    """Make the changes that the titled diffs in `text` show. Each must fit in exactly one place."""
    for language, name, diff in _TITLED_BLOCK.findall(text):
        if language == "diff":
            lines = diff.splitlines()
            old, new = ("".join(f"{one[1:]}\n" for one in lines if one[:1] != other) for other in "+-")
            code = (folder / name).read_text(encoding="utf-8")
            assert code.count(old) == 1, old
            (folder / name).write_text(code.replace(old, new), encoding="utf-8")


def write_guide_game(folder):
    """Do as the guide's first steps say, under `folder`. Returns the folder of its game, `truffles`."""
    subprocess.run([SPOREFIELD, "new", "truffles"], cwd=folder, check=True, capture_output=True)
    return extract("how-to/write-a-game.md", folder / "truffles")
