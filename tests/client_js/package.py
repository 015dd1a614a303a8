"""The JavaScript client as others get it: packed in a fresh clone, and installed. This uses the network."""

import functools
import json
import shutil
import subprocess

from tests.support.checkout import ROOT, source_files


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=170)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@functools.cache
def packed(session_folder):
    """The archive, made once for a session. Beside it is its `client_js`, with the tools installed."""
    clone = session_folder / "packed"
    for source in (*source_files("client_js"), ROOT / "LICENSE"):
        (clone / source.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, clone / source.relative_to(ROOT))
    (report,) = json.loads(run("npm", "pack", "--json", "--pack-destination", clone, cwd=clone / "client_js"))
    return clone / report["filename"]


def project_with(folder, *packages):
    (folder / "package.json").write_text('{"private": true, "type": "module"}')
    run("npm", "install", "--no-audit", "--no-fund", "--prefer-offline", *packages, cwd=folder)
    return folder
