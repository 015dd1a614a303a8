"""An operator's side of a site: a receiver for the webhook, calls to the API, and tokens for users."""

import asyncio
import base64
import http.client
import json
import threading
import time
from http.server import BaseHTTPRequestHandler
from typing import NamedTuple

import jwt
from click.testing import CliRunner
from standardwebhooks.webhooks import Webhook

from sporefield.cli import main
from tests.support.node import Response
from tests.support.processes import free_port
from tests.support.waiting import async_wait_until
from tests.support.web_server import WebServer
from tests.support.wire import Wire

API_KEY = "the-key-of-the-api-in-tests"
JWT_SECRET = "the secret that signs tokens in tests"
WEBHOOK_SECRET = "whsec_" + base64.b64encode(b"signs the webhook in tests").decode()
SECRETS = {
    "SPOREFIELD_API_KEY": API_KEY,
    "SPOREFIELD_JWT_SECRET": JWT_SECRET,
    "SPOREFIELD_WEBHOOK_SECRET": WEBHOOK_SECRET,
}


class Post(NamedTuple):
    path: str
    headers: dict[str, str]
    body: bytes
    status: int | None
    """None if the receiver gave no status."""

    @property
    def id(self):
        return self.headers["webhook-id"]

    @property
    def data(self):
        return json.loads(self.body)["data"]

    def verified(self, secret=WEBHOOK_SECRET):
        return Webhook(secret).verify(self.body, self.headers)


class Receiver(WebServer):
    """It keeps every post. `answer(handler)` gives a status, or answers by itself and gives None."""

    def __init__(self, answer=lambda handler: 204, port=0, tls=None):
        self.answer, self.posts, self.closing = answer, [], threading.Event()
        self.arrivals = 0
        super().__init__(_Handler, port, tls)
        self.url = f"{self.origin}/results"

    def stop(self):
        self.closing.set()
        super().stop()

    def hang(self, handler):
        self.closing.wait()

    def posts_of(self, replay):
        return [post for post in self.posts if post.id == f"msg_{replay}"]

    async def delivered(self, replay):
        def accepted():
            return next((post for post in self.posts_of(replay) if post.status == 204), None)

        return await async_wait_until(accepted, f"the result of {replay}")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        length = int(self.headers["Content-Length"] or 0)
        self.body = self.rfile.read(length)
        if len(self.body) < length:
            return
        self.server.arrivals += 1
        status = self.server.answer(self)
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.posts.append(Post(self.path, headers, self.body, status))
        if status:
            self.send_response(status)
            self.end_headers()

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Api:
    """`api("POST", "/v1/rooms", {...})`. A body of bytes is sent as it is, and a header of None left out."""

    def __init__(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}"

    def __call__(self, method, path, body=None, **headers):
        headers = {"Authorization": f"Bearer {API_KEY}"} | {
            n.replace("_", "-"): v for n, v in headers.items()
        }
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            data = json.dumps(body).encode() if isinstance(body, dict | list) else body
            connection.request(method, path, data, {n: v for n, v in headers.items() if v is not None})
            response = connection.getresponse()
            return Response(response.status, response.headers, response.read())
        finally:
            connection.close()

    def ok(self, *request, **headers):
        response = self(*request, **headers)
        assert response.status in (200, 201), response.text
        return json.loads(response.body)

    def open_room(self, order, **headers):
        return self.ok("POST", "/v1/rooms", order, **headers)["room"]


def start_api_node(stage, *flags, env=None, **options):
    """A node with accounts, whose `api` calls its API."""
    api = Api(free_port())
    node = stage.start_node("--api-port", api.port, *flags, env=SECRETS | (env or {}), **options)
    node.api = api
    if options.get("wait", True):
        api.ok("GET", "/openapi.json")
    return node


async def webhooks(redis, *arguments, status=0):
    """What `sporefield webhooks` prints."""
    words = ["webhooks", *arguments, "--redis", redis.url]
    result = await asyncio.to_thread(CliRunner().invoke, main, words, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


async def sign_in(node, user, **claims):
    token = jwt.encode({"sub": user, "exp": time.time() + 600, **claims}, JWT_SECRET)
    return await Wire.open(node, jwt=token)
