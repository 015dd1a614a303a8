"""What an operator's accounts would provide: signed tokens, and a key server."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler

import jwt
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.web_server import WebServer
from tests.support.wire import Wire

SECRET = "a secret of thirty-two bytes ..."
WITH_SECRET = {"SPOREFIELD_JWT_SECRET": SECRET}


def signed(sub, key=SECRET, algorithm="HS256", headers=None, lasts=600, **claims):
    """A claim that is None is left out. The claims may be ones that no careful issuer would sign."""
    claims = {"sub": sub, "exp": int(time.time()) + lasts} | claims
    payload = json.dumps({name: value for name, value in claims.items() if value is not None})
    return jwt.api_jws.encode(payload.encode(), key, algorithm, headers)


async def sign_in(node, sub, **claims):
    return await Wire.open(node, jwt=signed(sub, **claims))


async def turned_away(node, code="forbidden", **hello):
    """The message with which this `hello` is refused."""
    wire = await Wire.connect(node)
    error = await wire.error("hello", version=1, **hello)
    await wire.close()
    assert error["code"] == code, error
    return error["message"]


class SigningKey:
    def __init__(self, kid, private=None, algorithm="ES256"):
        self.kid, self.algorithm = kid, algorithm
        self.private = private or ec.generate_private_key(ec.SECP256R1())
        public = jwt.get_algorithm_by_name(algorithm).to_jwk(self.private.public_key(), as_dict=True)
        self.jwk = public | ({"kid": kid} if kid else {})

    def sign(self, sub="ada", **claims):
        return signed(sub, self.private, self.algorithm, {"kid": self.kid} if self.kid else None, **claims)


def key_set(*keys):
    return json.dumps({"keys": [key.jwk for key in keys]}).encode()


class KeyServer(WebServer):
    """It answers with `status`, `headers` and `body`, once `answering` is set."""

    def __init__(self, *keys, port=0, tls=None):
        self.status, self.headers, self.body = 200, {}, key_set(*keys)
        self.fetches = 0
        self.answering = threading.Event()
        self.answering.set()
        super().__init__(_Answer, port, tls)
        self.url = f"{self.origin}/jwks"

    def stop(self):
        self.answering.set()
        super().stop()


class _Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.fetches += 1
        self.server.answering.wait()
        self.send_response(self.server.status)
        for name, value in self.server.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass
