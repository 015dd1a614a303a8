"""Writes one new sample: `python -m tests.formats.write_samples NAME`.

A sample is a folder of data as the product stored it. To add one for a new key, field or version:

1. Write `writers/NAME.py`, whose `write(stage, folder, program)` drives a real node, saves what it stored,
   and returns the facts that its clients were told. `writers/data_folder.py` is a short example.
2. Run this command.
3. Write a test that opens `dump.sample("NAME")` on a real node and plays on.
   It must still pass in ten years. `dump.load` renews keys and passes, so add any new stored expiry there.

A number as NAME runs `writers/whole_site.py`. Nothing is ever overwritten: to redo a sample that is not yet
released, delete its folder. At a release, add the `sha256sum` of each new file to `samples/released.sha256`.
"""

import asyncio
import json
import shutil
import tempfile
from importlib import import_module
from pathlib import Path

import click

from tests.formats import dump
from tests.formats.versions import current_versions
from tests.release.builds import TODAY, install_or_exit
from tests.support.stage import Stage

WRITERS = Path(__file__).with_name("writers")


@click.command(help=__doc__)
@click.argument("name")
@click.option("--from", "commit", help="Have this commit's build write it, in place of today's.")
def main(name, commit):
    writer = "whole_site" if name.isdecimal() else name
    if dump.sample(name).exists():
        raise click.ClickException(f"The sample {name} exists, and is never rewritten. Choose another name.")
    if not (WRITERS / f"{writer}.py").exists():
        raise click.ClickException(f"There is no {WRITERS / writer}.py.")
    if commit and name.isdecimal():
        raise click.ClickException("Only today's build can write a whole site's replay files.")
    build = install_or_exit(commit) if commit else TODAY
    write = import_module(f"tests.formats.writers.{writer}").write
    with tempfile.TemporaryDirectory() as scratch, Stage(Path(scratch)) as stage:
        draft = Path(scratch, "sample")
        draft.mkdir()
        facts = {"versions": current_versions(build)} | asyncio.run(write(stage, draft, build.program))
        lines = ",\n".join(f"{json.dumps(fact)}: {json.dumps(value)}" for fact, value in facts.items())
        (draft / "facts.json").write_text(f"{{\n{lines}\n}}\n")
        shutil.copytree(draft, dump.sample(name))
    print(f"Wrote {dump.sample(name)}.")


if __name__ == "__main__":
    main()
