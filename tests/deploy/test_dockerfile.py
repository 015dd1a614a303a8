"""The Dockerfile, linted, and followed step by step in a folder, since a test has no container engine."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.checkout import ROOT, copy_checkout
from tests.support.duel import assert_serves_and_plays
from tests.support.node import SPOREFIELD, Node, clean_environment
from tests.support.tools import tool

DOCKERFILE = ROOT / "deploy/Dockerfile"
IMAGE_PATHS = re.compile(r"/(?:opt|usr/src|var/lib)/sporefield")


class Image:
    """Follows the instructions with the image's paths under `root`, and this Python as the base image."""

    def __init__(self, context, root):
        self.context, self.root = context, root
        self.env = clean_environment(PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}")
        self.workdir, self.settings, self.stage = root, {}, None
        text = re.sub(r"(?m)^#.*\n|\\\n", "", DOCKERFILE.read_text())
        for line in filter(None, IMAGE_PATHS.sub(lambda path: f"{root}{path[0]}", text).splitlines()):
            self._follow(*line.split(maxsplit=1))

    def _follow(self, instruction, text):
        match instruction, text.split():
            case "FROM", [_, "AS", "build"]:
                self.root.mkdir()
            case "FROM", [_]:
                self.stage = self.root.rename(self.root.with_name("build-stage"))
                self.workdir = self.root
                self.root.mkdir()
            case "WORKDIR", [folder]:
                self.workdir = Path(folder)
                self.workdir.mkdir(parents=True)
            case "COPY", ["--from=build", source, target]:
                shutil.copytree(self.stage / Path(source).relative_to(self.root), target, symlinks=True)
            case "COPY", [*sources, target]:
                for source in (self.context / name for name in sources):
                    (shutil.copytree if source.is_dir() else shutil.copy)(source, self.workdir / target)
            case "RUN", ["useradd", *_]:
                self.settings["useradd"] = text
            case "RUN", _:
                subprocess.run(text, shell=True, cwd=self.workdir, env=self.env, check=True)
            case "ENV", assignments:
                for name, _, value in (word.partition("=") for word in assignments):
                    self.env[name] = value.replace("$PATH", self.env["PATH"])
            case _:
                self.settings[instruction] = text

    def command(self, instruction):
        text = self.settings[instruction]
        return json.loads(text[text.index("[") :])


def test_hadolint_finds_nothing():
    report = subprocess.run([tool("hadolint"), DOCKERFILE], capture_output=True, text=True)
    assert (report.returncode, report.stdout) == (0, "")


def test_no_option_is_newer_than_debian_12s_docker():
    instructions = re.findall(r"(?m)^[A-Z]+((?: --\S+)+)", DOCKERFILE.read_text())
    options = set(re.findall(r"--([a-z-]+)", "".join(instructions)))
    assert {"from"} <= options <= {"from", "chown", "interval", "timeout", "start-period", "retries"}


@pytest.mark.timeout(900)
@pytest.mark.slow
async def test_the_steps_give_a_server_that_plays_and_a_health_check_that_tells(tmp_path):
    context = copy_checkout(tmp_path / "context")
    subprocess.run([SPOREFIELD, "new", "own"], cwd=context / "deploy/games", check=True)  # noqa: ASYNC221
    image = Image(context, tmp_path / "image")
    shutil.rmtree(image.stage)
    user = image.settings["USER"].partition(":")[0]
    assert int(user) > 0
    assert f"--uid {user} " in image.settings["useradd"]
    assert image.env["SPOREFIELD_DATA"].startswith(image.settings["VOLUME"])
    assert image.env["SPOREFIELD_PORT"] == image.settings["EXPOSE"]

    node = Node(tmp_path / "node")
    node.command = image.command("ENTRYPOINT") + image.command("CMD")
    node.env = image.env | {"SPOREFIELD_HOST": "127.0.0.1", "SPOREFIELD_PORT": str(node.port)}

    def health():
        return subprocess.run(image.command("HEALTHCHECK"), env=node.env, capture_output=True).returncode

    with node:
        await assert_serves_and_plays(node)
        assert node.get("/games/own/index.js").status == 200
        assert health() == 0
        assert node.terminate() == 0
    assert health() == 1
    assert all("message" in json.loads(line) for line in node.log.splitlines())
    node.assert_no_traceback()
