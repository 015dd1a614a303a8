"""Gets the keys that `--jwt-keys` names, from a file or a key server."""

import asyncio
import os
import re
import stat
from http import HTTPStatus
from pathlib import Path

from sporefield.site.players.key_set import MAX_BYTES, KeySet, UnreadableKeys, read_key_set

FETCH_SECONDS = 3
"""A `hello` may wait for this long, which is well within what clients allow it."""


def is_url(place: str) -> bool:
    return re.match(r"[a-z][a-z0-9+.-]*://", place, re.IGNORECASE) is not None


async def load_keys(place: str) -> KeySet:
    try:
        async with asyncio.timeout(FETCH_SECONDS):
            if is_url(place):
                return read_key_set(await _fetch(place), public=True)
            return await asyncio.to_thread(read_key_file, place)
    except TimeoutError:
        raise UnreadableKeys(f"did not answer within {FETCH_SECONDS} seconds") from None


def read_key_file(place: str) -> KeySet:
    path = Path(os.path.expanduser(place))
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # A pipe could not be read again.
            raise UnreadableKeys("is not an ordinary file")
        with path.open("rb") as file:
            return read_key_set(file.read(MAX_BYTES + 1), public=False)
    except OSError as error:
        raise UnreadableKeys(f"cannot be read: {(error.strerror or 'unknown error').lower()}") from None


async def _fetch(url: str) -> bytes:
    import aiohttp  # Slow to import, and most sites never fetch a key.

    content = bytearray()
    try:
        # A redirect could lead from HTTPS to a server that nobody vouches for.
        async with aiohttp.ClientSession() as http, http.get(url, allow_redirects=False) as response:
            if response.status != HTTPStatus.OK:
                moved = ", and redirects are not followed" if "Location" in response.headers else ""
                raise UnreadableKeys(f"answered with the status {response.status}{moved}")
            while len(content) <= MAX_BYTES and (part := await response.content.read(MAX_BYTES)):
                content += part
    except aiohttp.ClientConnectorError as error:
        raise UnreadableKeys(f"cannot be reached: {error}") from None
    except (aiohttp.ClientError, ValueError) as error:  # Their text holds the URL, and so perhaps a password.
        raise UnreadableKeys(f"gave no whole answer ({type(error).__name__})") from None
    return bytes(content)
