"""The project's own files, as a fresh clone would hold them."""

import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NOT_SOURCE = {"node_modules", "__pycache__", "dist", "static"}
HIDDEN_SOURCE = {".ci", ".gitignore", ".npmrc"}


def source_files(*folders):
    """Works without git, so that the tests also run from an unpacked archive."""
    for top in folders or [""]:
        for folder, subfolders, names in os.walk(ROOT / top):
            subfolders[:] = sorted(filter(_is_source, subfolders))
            yield from (Path(folder, name) for name in sorted(filter(_is_source, names)))


def copy_checkout(destination):
    for source in source_files():
        target = destination / source.relative_to(ROOT)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)
    return destination


def _is_source(name):
    return name in HIDDEN_SOURCE or not (name.startswith(".") or name in NOT_SOURCE)
