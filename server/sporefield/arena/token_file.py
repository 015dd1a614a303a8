"""The files by which a bot stays the same player from run to run: its own token, or a JWT."""

import os
import re
from pathlib import Path

from charset_normalizer import from_bytes

LARGEST = 64 * 1024
_JWT = re.compile(r"[\w-]+\.[\w-]+\.[\w-]+", re.ASCII)
_TOKEN = re.compile(r"\w{8,40}\.[\w-]{20,150}", re.ASCII)


class BadTokenFile(Exception):
    """Its message continues a sentence that begins with the file's name. It never holds the file's text."""


class TokenFile:
    def __init__(self, typed: str) -> None:
        self._path = Path(os.path.expanduser(typed))

    def read(self) -> str | None:
        """None if it is empty. It is made and tried now, so that a new player's token is not lost."""
        try:
            if not self._path.exists():
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.touch(0o600)
            if not self._path.is_file():
                raise BadTokenFile("is not a file")
            token = self._text()
            if token is None or (token and not _TOKEN.fullmatch(token)):
                raise BadTokenFile(
                    "holds something other than a token. Name a new file, and one is put there"
                )
            if not token:
                self.write("")
        except OSError as error:
            raise BadTokenFile(f"cannot be used: {error.strerror}") from None
        return token or None

    def read_jwt(self) -> str:
        try:
            jwt = self._text()
        except OSError as error:
            raise BadTokenFile(f"cannot be read: {error.strerror}") from None
        if not jwt or not _JWT.fullmatch(jwt):
            raise BadTokenFile("must hold one JWT, and nothing else")
        return jwt

    def _text(self) -> str | None:
        with self._path.open("rb") as file:
            data = file.read(LARGEST)
        # An editor or a shell may have added quotes, a line end or a byte order mark, or used UTF-16.
        text = from_bytes(data, cp_isolation=["utf_8", "utf_16"], threshold=100).best()
        return None if text is None else str(text).strip().strip("\"'")

    def write(self, token: str) -> None:
        self._path.chmod(0o600)
        self._path.write_text(token and token + "\n")
