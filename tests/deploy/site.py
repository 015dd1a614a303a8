"""The compose file, and the proxies of deploy/ as plain processes on loopback."""

import contextlib
import http.client
import os
import socket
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
	auto_https disable_redirects
	default_bind 127.0.0.1
}}
import "{}"
"""
NGINX_CONF = ROOT / "deploy/nginx.conf"
FORWARDING = "proxy_set_header X-Forwarded-For $remote_addr;"
NGINX_ADDRESS = "127.0.0.2"
AROUND_NGINX_CONF = """
daemon off; master_process off; pid nginx.pid; error_log stderr warn;
events {}
http {
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp;
    fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
    proxy_bind %s;
    %s
}
"""
CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=localhost "
    "-addext subjectAltName=DNS:localhost"
)


def read_compose(env_file=os.devnull, **variables):
    """By default it leaves out a developer's own deploy/.env."""
    command = [tool("docker-compose"), "--env-file", env_file, "--file", ROOT / "deploy/compose.yaml"]
    command += ["config", "--format", "json"]
    return subprocess.run(command, env=clean_environment(**variables), capture_output=True, text=True)


class Proxy(Process):
    """It serves TLS on `port`, with a certificate that the file `authority` vouches for."""

    @property
    def url(self):
        return f"https://localhost:{self.port}"

    @property
    def tls(self):
        return ssl.create_default_context(cafile=self.authority)

    def get(self, path):
        return exchange(
            http.client.HTTPSConnection("localhost", self.port, context=self.tls, timeout=30), path
        )

    def connect(self, source="127.0.0.1"):
        """A TCP connection to the proxy, from a visitor with that loopback address."""
        return socket.create_connection(("127.0.0.1", self.port), 30, (source, 0))

    def is_ready(self):
        try:
            return self.get("/readyz").status == 200
        except OSError:
            return False


class Caddy(Proxy):
    """The real Caddyfile in front of `nodes`."""

    def __init__(self, folder, nodes, program="caddy", **variables):
        folder.mkdir()
        self.port = free_port()
        self.authority = folder / "caddy/pki/authorities/local/root.crt"
        self.config = folder / "Caddyfile"
        self.config.write_text(LOCAL_ONLY.format(CADDYFILE))
        variables |= {
            "SITE_DOMAIN": f"localhost:{self.port}",
            "SITE_NODES": " ".join(f"127.0.0.1:{node.port}" for node in nodes),
        }
        environment = clean_environment(**variables, XDG_DATA_HOME=folder, XDG_CONFIG_HOME=folder)
        super().__init__(
            [tool(program), "run", "--config", self.config], folder / "caddy.log", env=environment
        )


class Nginx(Proxy):
    """The real nginx.conf in front of `nodes`, with each key of `edits` replaced by its value.

    The nodes see it come from `NGINX_ADDRESS`. Plain HTTP is redirected on `plain_port`.
    """

    def __init__(self, folder, nodes, edits=None):
        folder.mkdir()
        self.port, self.plain_port = free_port(), free_port()
        self.authority = folder / "fullchain.pem"
        files = ["-keyout", folder / "privkey.pem", "-out", self.authority]
        subprocess.run([*CERTIFY.split(), *files], check=True, capture_output=True)
        local = {
            "listen 80;": f"listen 127.0.0.1:{self.plain_port};",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "listen [::]": "# listen [::]",
            "https://$host": f"https://$host:{self.port}",
            "/etc/letsencrypt/live/play.example.org": str(folder),
            "server 127.0.0.1:8765 fail_timeout=2s;": "".join(
                f"server 127.0.0.1:{node.port} fail_timeout=2s;" for node in nodes
            ),
        }
        site = NGINX_CONF.read_text()
        for old, new in (local | (edits or {})).items():
            assert old in site, old
            site = site.replace(old, new)
        (folder / "nginx.conf").write_text(AROUND_NGINX_CONF % (NGINX_ADDRESS, site))
        command = [tool("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        super().__init__(command, folder / "nginx.log")

    def is_ready(self):
        """It listens. A test may have set it up never to reach a node."""
        with contextlib.suppress(OSError), self.connect():
            return True
        return False
