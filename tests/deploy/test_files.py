"""The compose file and the systemd unit, each read by its own tool."""

import ipaddress
import re
import subprocess
from pathlib import Path

from sporefield.cli.serve import command as serve
from sporefield.web.settings.flags import SECRETS
from tests.deploy.site import read_compose
from tests.support.checkout import ROOT
from tests.support.node import SPOREFIELD, clean_environment
from tests.support.tools import tool

UNIT = ROOT / "deploy/sporefield.service"


def test_compose_refuses_to_start_without_a_domain():
    result = read_compose(SITE_DOMAIN="")
    assert result.returncode != 0
    assert "Set SITE_DOMAIN" in result.stderr


def test_compose_publishes_only_caddy_and_trusts_only_caddy(compose):
    services = compose["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["caddy"]
    assert compose["networks"]["inside"]["internal"]
    proxy = services["caddy"]["networks"]["inside"]["ipv4_address"]
    (addresses,) = compose["networks"]["inside"]["ipam"]["config"]
    assert ipaddress.ip_address(proxy) in ipaddress.ip_network(addresses["subnet"])
    assert ipaddress.ip_address(proxy) not in ipaddress.ip_network(addresses["ip_range"])
    nodes = dict(upstream.split(":") for upstream in services["caddy"]["environment"]["SITE_NODES"].split())
    assert len(nodes) == 2
    for name, port in nodes.items():
        node = services[name]
        assert node["environment"]["SPOREFIELD_TRUSTED_PROXY"] == proxy
        assert f"EXPOSE {port}\n" in Path(node["build"]["context"], node["build"]["dockerfile"]).read_text()


def test_compose_keeps_games_and_certificates_in_volumes(compose):
    for name in ("valkey", "caddy"):
        volumes = {volume["target"]: volume["type"] for volume in compose["services"][name]["volumes"]}
        assert volumes["/data"] == "volume"


def test_systemd_accepts_the_unit_without_a_warning(tmp_path):
    def verify(text):
        (tmp_path / UNIT.name).write_text(text.replace("/opt/sporefield/bin/sporefield", str(SPOREFIELD)))
        # As a user's unit it is parsed just the same, and the check needs no root.
        command = [tool("systemd-analyze"), "verify", "--user", "--recursive-errors=no", tmp_path / UNIT.name]
        return subprocess.run(
            command, env=clean_environment(XDG_RUNTIME_DIR=tmp_path), capture_output=True, text=True
        )

    result = verify(UNIT.read_text())
    assert (result.returncode, result.stderr) == (0, "")
    assert verify(UNIT.read_text().replace("KillMode", "KilMode")).returncode != 0


def test_the_unit_is_never_given_up_and_leaves_node_exporter_its_port():
    unit_section, _, service_section = UNIT.read_text().partition("[Service]")
    assert "\nStartLimitIntervalSec=0\n" in unit_section
    (port,) = re.findall(r"SPOREFIELD_METRICS_PORT=(\d+)", service_section)
    assert port != "9100"
    assert f"metrics on port {port}" in (ROOT / "docs/how-to/deploy.md").read_text()


def test_every_variable_in_the_deploy_files_is_one_that_the_server_reads():
    used = {
        name
        for path in (ROOT / "deploy").iterdir()
        if path.is_file()
        for name in re.findall(r"SPOREFIELD_[A-Z_]+", path.read_text())
    }
    assert used
    secrets = {f"SPOREFIELD_{name.upper()}" for name in SECRETS}
    assert used <= {option.envvar for option in serve.params} | secrets
