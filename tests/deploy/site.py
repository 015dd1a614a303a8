"""The compose file's topology as plain processes on loopback."""

import http.client
import ssl
import subprocess

from tests.support.checkout import ROOT
from tests.support.node import clean_environment, exchange
from tests.support.processes import Process, free_port
from tests.support.tools import tool

CADDYFILE = ROOT / "deploy/Caddyfile"
# Caddy signs the certificate itself, installs nothing on the machine and listens on one loopback port.
LOCAL_ONLY = """{{
	admin off
	local_certs
	skip_install_trust
	ocsp_stapling off
	persist_config off
	auto_https disable_redirects
	default_bind 127.0.0.1
}}
import "{}"
"""


def read_compose(**variables):
    command = [tool("docker-compose"), "--file", ROOT / "deploy/compose.yaml", "config", "--format", "json"]
    return subprocess.run(command, env=clean_environment(**variables), capture_output=True, text=True)


class Caddy(Process):
    """The real Caddyfile in front of `nodes`."""

    def __init__(self, folder, nodes):
        folder.mkdir()
        self.port = free_port()
        self.url = f"https://localhost:{self.port}"
        self.authority = folder / "caddy/pki/authorities/local/root.crt"
        self.config = folder / "Caddyfile"
        self.config.write_text(LOCAL_ONLY.format(CADDYFILE))
        environment = clean_environment(
            SITE_DOMAIN=f"localhost:{self.port}",
            SITE_NODES=" ".join(f"127.0.0.1:{node.port}" for node in nodes),
            XDG_DATA_HOME=folder,
            XDG_CONFIG_HOME=folder,
        )
        super().__init__(
            [tool("caddy"), "run", "--config", self.config], folder / "caddy.log", env=environment
        )

    def get(self, path):
        context = ssl.create_default_context(cafile=self.authority)
        return exchange(
            http.client.HTTPSConnection("localhost", self.port, context=context, timeout=30), path
        )

    def is_ready(self):
        try:
            return self.get("/readyz").status == 200
        except OSError:
            return False
