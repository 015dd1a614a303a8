"""The temporary data folder of `sporefield dev`."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sporefield.store.embedded.folder import LOCK_FILE
from sporefield.store.embedded.process import try_lock

PREFIX = "sporefield-dev-"
_OWN_MARK = "temporary"
"""The file that tells such a folder from one that somebody has named like it."""


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """It first removes those that killed commands have left."""
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):
            _remove_if_abandoned(folder)
    with tempfile.TemporaryDirectory(prefix=PREFIX) as name:
        Path(name, _OWN_MARK).touch()
        yield Path(name)


def _remove_if_abandoned(folder: Path) -> None:
    status = folder.lstat()
    if not (stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid() and (folder / _OWN_MARK).exists()):
        return
    # Its command and its Redis each hold a lock for life. The second file is made once the first is locked.
    with (folder / "redis.lock").open() as redis, (folder / LOCK_FILE).open() as command:
        if try_lock(command) and try_lock(redis):
            shutil.rmtree(folder)
