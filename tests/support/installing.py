"""Installs a package from its folder, where only the processes that are told of it can find it."""

import subprocess
import sys


def install(source, target):
    """Returns the variables that make it found, as for `start_node(env=...)`."""
    offline = ["--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", target, source]
    result = subprocess.run(pip, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return {"PYTHONPATH": str(target)}
