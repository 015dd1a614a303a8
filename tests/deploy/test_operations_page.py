"""The server's reference page lists exactly the settings, metrics and commands that the server has."""

import re

import pytest

from sporefield.cli.players import command as players
from sporefield.cli.rooms import command as rooms
from sporefield.cli.serve import command as serve
from sporefield.cli.webhooks import command as webhooks
from sporefield.config import Config
from sporefield.service import metrics
from sporefield.store.client.topology import read_url
from sporefield.store.errors import StartupError
from sporefield.web.supervisor.supervisor import Supervisor
from tests.support.checkout import ROOT, source_files

PAGE = (ROOT / "docs/reference/server.md").read_text()


def table(heading):
    """The rows of the table whose first column has this heading, as lists of cells without their markup."""
    (text,) = re.findall(rf"^\| {heading} \|.*\n\|---.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    return [[cell.strip().replace("`", "") for cell in row.split("|")[1:-1]] for row in text.splitlines()]


def shown(default):
    match default:
        case bool():
            return "on" if default else "off"
        case int() | float() | str():
            return str(default)
    return ""


def test_every_flag_is_listed_with_its_variable_and_default():
    flags = [
        [", ".join(flag.opts + flag.secondary_opts), flag.envvar, shown(flag.default)]
        for flag in serve.params
    ]
    assert sorted(row[:3] for row in table("Flag")) == sorted(flags)


def test_every_other_variable_that_the_server_reads_is_listed():
    source = "".join(path.read_text() for path in source_files("server") if path.suffix == ".py")
    read = set(re.findall(r'"((?:SPOREFIELD|XDG)_[A-Z_]+)"', source)) - {flag.envvar for flag in serve.params}
    assert {row[0] for row in table("Other variable")} == read


def test_every_option_of_a_redis_url_is_listed():
    with pytest.raises(StartupError, match="The options are") as refusal:
        read_url("redis://localhost?unknown=1")
    options = str(refusal.value).partition("The options are: ")[2].rstrip(".").split(", ")
    assert sorted(name for row in table("Option") for name in row[0].split(", ")) == sorted(options)


def test_every_metric_is_listed():
    families = [*metrics.registry.collect(), *Supervisor(Config(redis=""), 2).collect()]
    names = [family.name + ("_total" if family.type == "counter" else "") for family in families]
    assert sorted(row[0] for row in table("Metric")) == sorted(
        name for name in names if name.startswith("sporefield_")
    )


def test_every_operators_command_is_listed():
    commands = [
        f"sporefield {group.name} {name}" for group in (rooms, players, webhooks) for name in group.commands
    ]
    assert sorted(" ".join(row[0].split()[:3]) for row in table("Command")) == sorted(commands)
