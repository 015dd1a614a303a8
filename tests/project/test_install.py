"""The package as others get it: built, and installed away from the checkout. These tests use the network."""

import os
import subprocess
import sys
import zipfile

import pytest

from tests.support.checkout import ROOT, copy_checkout, source_files
from tests.support.duel import assert_serves_and_plays
from tests.support.node import clean_environment

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def run(*command, cwd=None, **variables):
    result = subprocess.run(
        command, cwd=cwd, env=clean_environment(**variables), capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr


def install(requirement, folder, **variables):
    """Into a new environment. Returns its `sporefield` command."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    run(*pip, "install", "--no-compile", "-c", ROOT / "server/constraints.txt", requirement, **variables)
    return folder / "bin/sporefield"


def path_without(folder, *prefixes):
    """A PATH with all of this machine's programs but those whose names start with a prefix."""
    folder.mkdir()
    for place in filter(os.path.isdir, os.get_exec_path()):
        for entry in os.scandir(place):
            if not entry.name.startswith(prefixes) and not os.path.lexists(folder / entry.name):
                (folder / entry.name).symlink_to(os.path.abspath(entry.path))
    return folder


async def test_a_wheel_built_from_the_source_archive_plays_with_nothing_on_path(tmp_path, start_node):
    checkout = copy_checkout(tmp_path / "checkout")
    run(sys.executable, "-m", "hatchling", "build", "--target", "sdist", cwd=checkout)
    (archive,) = checkout.glob("dist/*.tar.gz")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, archive)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as contents:
        names = contents.namelist()
    assert {name.partition("/")[0].partition("-")[0] for name in names} == {"sporefield"}
    assert "sporefield/py.typed" in names
    assert {f"sporefield/web/static/games/{game}/index.js" for game in ("sporefield", "slime")} <= set(names)
    for_authors = {str(path.relative_to(ROOT / "server")) for path in source_files("server/sporefield/dev")}
    assert "sporefield/dev/game-template/pyproject.toml" in for_authors
    assert for_authors <= set(names)
    assert any(name.endswith("licenses/LICENSE") for name in names)

    program = install(wheel, tmp_path / "environment")
    await assert_serves_and_plays(start_node(private=True, program=program, env={"PATH": tmp_path}))


async def test_a_git_url_installs_without_node_and_plays(tmp_path, start_node):
    checkout = copy_checkout(tmp_path / "checkout")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*author, "commit", "--message", "Everything"]):
        run("git", *command, cwd=checkout)

    path = path_without(tmp_path / "bin", "node", "npm", "npx")
    program = install(f"git+{checkout.as_uri()}", tmp_path / "environment", PATH=path)
    await assert_serves_and_plays(start_node(private=True, program=program))
