"""A real `sporefield serve` process."""

import http.client
import os
import sys
from pathlib import Path
from typing import NamedTuple

from prometheus_client.parser import text_string_to_metric_families

from tests.support.processes import Process, free_port

SPOREFIELD = Path(sys.executable).with_name("sporefield")
NO_RATE_LIMITS = {"SPOREFIELD_RATE_LIMITS": "false"}


class Response(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()


def http_get(port, path, headers=None, method="GET"):
    return exchange(http.client.HTTPConnection("127.0.0.1", port, timeout=30), path, headers, method)


def exchange(connection, path, headers=None, method="GET"):
    try:
        connection.request(method, path, headers=headers or {})
        response = connection.getresponse()
        return Response(response.status, response.headers, response.read())
    finally:
        connection.close()


def clean_environment(**extra):
    """This process's environment, less any settings meant for the developer's own server."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("SPOREFIELD_") or name == "SPOREFIELD_CONDA_CHANNEL"
    }
    return {**kept, "PYTHONUNBUFFERED": "1", **{name: str(value) for name, value in extra.items()}}


class Node(Process):
    """`Node(folder, "--flag", "value", redis=url)`. Without `redis` it runs a private one in `data`.

    Rate limits are off unless `rate_limits` is true. Metrics are served on `metrics_port`.
    """

    def __init__(
        self, folder, *flags, redis=None, env=None, rate_limits=False, port=None, program=SPOREFIELD
    ):
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.port = port or free_port()
        self.metrics_port = free_port()
        self.allow_tracebacks = False
        store = ["--redis", getattr(redis, "url", redis)] if redis else ["--data", self.data]
        command = [program, "serve", "--host", "127.0.0.1", "--port", self.port, *store]
        command += ["--metrics-port", self.metrics_port, *flags]
        environment = clean_environment(**{**({} if rate_limits else NO_RATE_LIMITS), **(env or {})})
        super().__init__(command, self.folder / "node.log", env=environment, cwd=self.folder)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def ws_url(self):
        return f"ws://127.0.0.1:{self.port}/ws"

    def get(self, path, headers=None, method="GET"):
        return http_get(self.port, path, headers, method)

    def is_ready(self):
        try:
            return self.get("/readyz").status == 200
        except (OSError, http.client.HTTPException):
            return False

    def metrics(self):
        """Every sample that the metrics endpoint gives now."""
        families = text_string_to_metric_families(http_get(self.metrics_port, "/metrics").text)
        return [sample for family in families for sample in family.samples]

    def metric(self, name, **labels):
        """The sum of the samples with this name and at least these labels."""
        return sum(s.value for s in self.metrics() if s.name == name and labels.items() <= s.labels.items())

    def assert_no_traceback(self, log=None):
        log = self.log if log is None else log
        if "Traceback (most recent call last)" in log and not self.allow_tracebacks:
            raise AssertionError(f"The node on port {self.port} logged a traceback:\n{log[-5000:]}")
