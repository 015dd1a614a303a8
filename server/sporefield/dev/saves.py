"""Notices when the author saves a file that the game is made of."""

import asyncio
import os
from pathlib import Path

from watchfiles import Change, awatch

from sporefield.dev.messages import Loaded

_NOT_THE_AUTHORS = {"__pycache__", "node_modules", "site-packages", "dist-packages"}


class Saves:
    """Other files are left alone, because the command's own output may be going to one of them."""

    def __init__(self, folder: Path) -> None:
        self.seen = asyncio.Event()
        self._folder = folder
        self._files: set[Path] = set()
        self._page: Path | None = None
        self._elsewhere: set[Path] = set()
        """Folders outside `folder` that hold some of the game."""
        self._moved = asyncio.Event()

    def follow(self, loaded: Loaded) -> None:
        files = {path for path in map(Path, loaded.files) if _NOT_THE_AUTHORS.isdisjoint(path.parts)}
        files = {path for path in files if not path.is_relative_to(Path(os.__file__).resolve().parent)}
        # A load that fails has not come to every file.
        self._files = self._files | files if loaded.problem else files
        if not loaded.problem:
            self._page = Path(loaded.page) if loaded.page else None
        folders = [path.parent for path in self._files if path.suffix == ".py"] + [self._page or self._folder]
        elsewhere = {folder for folder in folders if not folder.is_relative_to(self._folder)}
        if elsewhere != self._elsewhere:
            self._elsewhere = elsewhere
            self._moved.set()

    async def run(self) -> None:
        await asyncio.gather(self._watch({self._folder}, None), self._watch_elsewhere())

    async def _watch_elsewhere(self) -> None:
        while await self._moved.wait():
            self._moved.clear()
            if folders := {folder for folder in self._elsewhere if folder.is_dir()}:
                await self._watch(folders, self._moved)

    async def _watch(self, folders: set[Path], until: asyncio.Event | None) -> None:
        async for _ in awatch(
            *folders, watch_filter=self._matters, stop_event=until, ignore_permission_denied=True
        ):
            self.seen.set()

    def _matters(self, change: Change, name: str) -> bool:
        path = Path(name)
        # A folder that is moved into place is one change, however many files it holds.
        if any(file.is_relative_to(path) for file in (*self._files, self._page or self._folder)):
            return path in self._files or change is not Change.modified
        if self._page and path.is_relative_to(self._page):
            return _is_source(path.relative_to(self._page))
        if path.suffix != ".py" or path.name.startswith("test_") or path.name == "conftest.py":
            return False
        return _is_source(
            path.relative_to(self._folder) if path.is_relative_to(self._folder) else Path(path.name)
        )


def _is_source(path: Path) -> bool:
    """Not an editor's own file, nor a tool's."""
    return not path.name.endswith("~") and not any(
        part.startswith((".", "#")) or part in _NOT_THE_AUTHORS for part in path.parts
    )
