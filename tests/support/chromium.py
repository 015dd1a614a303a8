"""A Chromium for Playwright: `playwright.chromium.launch(**launch_options())`."""

from tests.support.tools import tool

QUIET_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
)


def find_chromium():
    """The path of $SPOREFIELD_CHROMIUM, of an installed browser, or of one installed now."""
    return tool("chromium")


def launch_options():
    return {"executable_path": find_chromium(), "args": list(QUIET_FLAGS)}
