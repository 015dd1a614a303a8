"""Find a Chromium for Playwright: `playwright.chromium.launch(**launch_options())`."""

import functools
import os
import shutil

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
APPLICATIONS = (
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
QUIET_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
)


@functools.cache
def find_chromium():
    """The path of $CHROMIUM or of an installed browser."""
    for name in (os.environ.get("CHROMIUM"), *NAMES, *APPLICATIONS):
        if name and (path := shutil.which(name)):
            return path
    raise RuntimeError("No Chromium was found. Run `make test`, which installs one, or set CHROMIUM.")


def launch_options():
    return {"executable_path": find_chromium(), "args": list(QUIET_FLAGS)}
