"""Prints pip constraints: the lowest allowed version of each dependency, and the usual pins for the rest."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]


def lowest_versions():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    versions = dict(
        re.findall(r"^(\S+)==(\S+)$", (ROOT / "server/constraints.txt").read_text(), re.MULTILINE)
    )
    versions = {name.lower().replace("_", "-"): version for name, version in versions.items()}
    for requirement in settings["build-system"]["requires"] + settings["project"]["dependencies"]:
        bound = re.match(r"([\w-]+)(?:\[.*\])?>=([\d.]+)", requirement)
        if bound is None:
            raise SystemExit(f"Give “{requirement}” in pyproject.toml a lower bound.")
        versions[bound[1]] = bound[2]
    return [f"{name}=={version}" for name, version in versions.items()]


if __name__ == "__main__":
    print(*lowest_versions(), sep="\n")
