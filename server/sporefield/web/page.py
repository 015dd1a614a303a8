"""The built page, read once at start. A request's path is only ever looked up, never opened."""

import gzip
import hashlib
import mimetypes
import re
from dataclasses import dataclass
from pathlib import Path

PACKAGED = Path(__file__).with_name("static")

_SCREENS = re.compile(r"/(?:|r/.*|replay(?:/.*)?|me/?|leaderboard/?|learn/?)", re.IGNORECASE)
_BUILD = re.compile(rb'<meta name="build" content="([^"]*)"')
# The system's own table varies from machine to machine, and browsers refuse a module of the wrong type.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}


@dataclass(frozen=True)
class Asset:
    body: bytes
    gzipped: bytes
    content_type: str
    etag: str
    cache_control: str


class Page:
    def __init__(self, folder: Path, head: str = "") -> None:
        """`head` takes the place of the mark `<!-- site -->` in `index.html`."""
        files = [path for path in folder.rglob("*") if path.is_file()]
        self._assets = {f"/{path.relative_to(folder).as_posix()}": _load(path, folder) for path in files}
        if template := self._assets.get("/index.html"):
            body = template.body.replace(b"<!-- site -->", head.encode(), 1)
            self._assets["/index.html"] = _asset(body, template.content_type, template.cache_control)
        self.index = self._assets.get("/index.html")
        build = _BUILD.search(self.index.body) if self.index else None
        self.build = build[1].decode() if build else ""

    def find(self, path: str) -> Asset | None:
        return self.index if is_screen(path) else self._assets.get(path)


def is_screen(path: str) -> bool:
    return _SCREENS.fullmatch(path) is not None


def _load(path: Path, folder: Path) -> Asset:
    # Names under assets/ hold a hash. The rest is checked on each visit, so a deploy shows at once.
    hashed = path.relative_to(folder).parts[0] == "assets"
    return _asset(
        path.read_bytes(),
        _TYPES.get(path.suffix) or mimetypes.guess_type(path)[0] or "application/octet-stream",
        "public, max-age=31536000, immutable" if hashed else "no-cache",
    )


def _asset(body: bytes, content_type: str, cache_control: str) -> Asset:
    etag = f'W/"{hashlib.sha256(body).hexdigest()[:20]}"'
    return Asset(body, gzip.compress(body, mtime=0), content_type, etag, cache_control)
