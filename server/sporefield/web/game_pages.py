"""The games' own pages, read ahead of any request. A request's path is only ever looked up, never opened."""

import gzip
import hashlib
import logging
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from sporefield.engine import Game
from sporefield.web.page import PACKAGED, Asset

log = logging.getLogger(__name__)

PREFIX = "/games/"
ENTRY = "index.js"
HOME_FILE = "home.json"
MOST_FILES = 2000
MOST_LEVELS = 16
LARGEST_FILE = 16 * 2**20
LARGEST_PAGE = 64 * 2**20

_PYTHON = {".py", ".pyi", ".pyc", ".pyo", ".pyd", ".pyw", ".pyx", ".so"}
_CODE = {".js", ".mjs", ".css", ".json"}
_TOOLS_FOLDERS = {"__pycache__", "node_modules"}
# The system's own table varies from machine to machine, and browsers refuse a module of the wrong type.
# HTML is left out on purpose: it would be a page of the site, and is sent as a download.
_COMPRESSIBLE = {
    ".js": "text/javascript; charset=utf-8",
    ".mjs": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".map": "application/json",
    ".txt": "text/plain; charset=utf-8",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
    ".otf": "font/otf",
}
_TYPES = _COMPRESSIBLE | {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".ico": "image/x-icon",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    ".mp3": "audio/mpeg",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".wav": "audio/wav",
    ".m4a": "audio/mp4",
    ".flac": "audio/flac",
    ".mp4": "video/mp4",
    ".webm": "video/webm",
}


class PageError(Exception):
    """A game's folder cannot be served. The message is for its author."""


class GamePages:
    def __init__(self, games: Iterable[Game] = (), built: Path = PACKAGED) -> None:
        """`built` is the site's own page. Our games' folders are built into it, and so move with it."""
        self._built = built
        self._folders: dict[str, dict[str, Asset]] = {}
        for game in games:
            for problem in self.read(game):
                log.warning("%s Players get the plain page.", problem)

    def read(self, game: Game) -> list[str]:
        """Reads the game's folders, in place of any read before. Returns why some could not be read."""
        named = {game.id: game} | {f"{game.id}@{old.version}": old for old in game.older}
        folders = {name: files for name, files in self._folders.items() if name.partition("@")[0] != game.id}
        problems = []
        # Versions often share a folder.
        by_path: dict[Path, dict[str, Asset]] = {}
        for name, version in named.items():
            if version.page is None:
                continue
            path = self._locate(version.page)
            try:
                folders[name] = by_path[path] = by_path.get(path) or read_folder(path)
            except PageError as error:
                folders[name] = {}
                problems.append(f"The page of {name} is not served: {error}")
        self._folders = folders
        return problems

    def find(self, path: str) -> Asset | None:
        name, file = _split(path)
        return self._folders.get(name, {}).get(file)

    def why_not(self, path: str) -> str:
        """For a visitor, who is not told the server's own paths."""
        files = self._folders.get(_split(path)[0])
        if files is None:
            return "No game of that id and version has a page."
        if not files:
            return f"This game's folder is missing, has no {ENTRY} or was refused. See the server's log."
        return "This game's page has no such file."

    def _locate(self, page: Path) -> Path:
        return self._built / page.relative_to(PACKAGED) if page.is_relative_to(PACKAGED) else page


def _split(path: str) -> tuple[str, str]:
    name, _, file = path.removeprefix(PREFIX).partition("/")
    return unquote(name), _comparable(unquote(file))


def read_folder(folder: Path) -> dict[str, Asset]:
    """Each file that may be served, by its path in the folder. Raises `PageError`."""
    assets: dict[str, Asset] = {}
    total = 0
    try:
        if folder.is_file():
            raise PageError(f"{folder} is a file. Name the folder that holds it.")
        if not folder.is_dir():
            raise PageError(f"there is no folder {folder}.")
        root = folder.resolve()
        for path in _public_files(root, root):
            name, size = path.relative_to(root).as_posix(), path.stat().st_size
            total += size
            if size > LARGEST_FILE:
                raise PageError(f"{folder / name} is over {LARGEST_FILE // 2**20} MiB.")
            if total > LARGEST_PAGE:
                raise PageError(f"the files in {folder} are over {LARGEST_PAGE // 2**20} MiB in all.")
            if len(assets) == MOST_FILES:
                raise PageError(f"{folder} has over {MOST_FILES} files.")
            assets[_comparable(name)] = asset = _load(path)
            # Only the server reads the home file, and it takes any encoding.
            if path.suffix.lower() in _CODE and name != HOME_FILE:
                _check_utf8(asset.body, path)
    except OSError as error:
        raise PageError(f"{error.filename} cannot be read: {error.strerror}.") from None
    if ENTRY not in assets:
        raise PageError(f"{folder} has no {ENTRY}.")
    return assets


def _public_files(folder: Path, root: Path) -> Iterator[Path]:
    if len(folder.relative_to(root).parts) > MOST_LEVELS:
        raise PageError(f"{folder} is over {MOST_LEVELS} folders deep.")
    for path in folder.iterdir():
        if not (path.exists() and _is_public(path, root) and _is_public(path.resolve(), root)):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not folder.resolve().is_relative_to(path.resolve()):
            yield from _public_files(path, root)


def _is_public(path: Path, root: Path) -> bool:
    if not path.is_relative_to(root):
        return False
    parts = path.relative_to(root).parts
    if any(part.startswith((".", "#")) or part.endswith("~") or part in _TOOLS_FOLDERS for part in parts):
        return False
    # Every suffix, because `rules.py.orig` is source too.
    return _PYTHON.isdisjoint(suffix.lower() for suffix in path.suffixes)


def _comparable(name: str) -> str:
    # A Mac may store an accent apart from its letter, where the page's source has them as one.
    return unicodedata.normalize("NFC", name)


def _check_utf8(body: bytes, path: Path) -> None:
    """Otherwise a browser would show wrong letters, or report a syntax error in sound code."""
    try:
        body.decode()
    except UnicodeDecodeError:
        raise PageError(f"{path} is not UTF-8. Save it in that encoding.") from None


def _load(path: Path) -> Asset:
    body, suffix = path.read_bytes(), path.suffix.lower()
    return Asset(
        body=body,
        gzipped=gzip.compress(body, mtime=0) if suffix in _COMPRESSIBLE else body,
        content_type=_TYPES.get(suffix, "application/octet-stream"),
        etag=f'W/"{hashlib.sha256(body).hexdigest()[:20]}"',
        # A name does not change with its content, so a browser asks each time, and a deploy shows at once.
        cache_control="no-cache",
    )
