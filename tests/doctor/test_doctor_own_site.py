"""The doctor on the settings of a site of one's own."""

import json
import threading
from base64 import b64encode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from jwt.algorithms import ECAlgorithm

from tests.support.doctor import doctor

SECRET = "hunter2" * 6
WEBHOOK_SECRET = "whsec_" + b64encode(SECRET.encode()).decode()


@pytest.fixture
def check(module_redis):
    return partial(doctor, "--redis", module_redis.url)


def test_sound_settings_pass_and_no_secret_is_shown(check):
    secrets = {"JWT_SECRET": SECRET, "API_KEY": SECRET, "WEBHOOK_SECRET": WEBHOOK_SECRET}
    report = check(
        *("--games", "Slime", "--no-guests", "--api-port", 1, "--webhook", "https://u:hunter2@club.test/"),
        **{f"SPOREFIELD_{name}": value for name, value in secrets.items()},
    )
    for name in ("games", "accounts", "api", "webhook"):
        assert f"ok       {name}: " in report.text
    assert "hunter2" not in report.text


@pytest.mark.parametrize(
    ("variables", "name", "verdict", "words"),
    [
        ({"GAMES": "chess"}, "games", "FAILED", "The installed games are"),
        ({"JWT_SECRET": "short"}, "accounts", "FAILED", "too short"),
        ({"GUESTS": "off"}, "accounts", "FAILED", "nobody could get in"),
        ({"API_PORT": "1"}, "api", "FAILED", "needs a key"),
        ({"API_PORT": "1", "API_KEY": SECRET, "API_HOST": "0.0.0.0"}, "api", "warning", "no TLS"),
        ({"WEBHOOK": "https://club.test"}, "webhook", "FAILED", "needs a secret"),
        (
            {"WEBHOOK": "http://club.test", "WEBHOOK_SECRET": WEBHOOK_SECRET},
            "webhook",
            "warning",
            "unencrypted",
        ),
    ],
)
def test_a_faulty_setting_is_named(check, variables, name, verdict, words):
    problem = check(**{f"SPOREFIELD_{key}": value for key, value in variables.items()}).problems[name]
    assert problem.verdict == verdict
    assert words in problem.fact


def test_the_key_server_is_asked(check, tmp_path):
    key = ECAlgorithm.to_jwk(ec.generate_private_key(ec.SECP256R1()).public_key(), as_dict=True)
    (tmp_path / "jwks").write_text(json.dumps({"keys": [key]}))
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            url = f"http://127.0.0.1:{server.server_port}"
            found = check("--jwt-keys", f"{url}/jwks")
            missing = check("--jwt-keys", f"{url}/other", "--jwt-audience", "club")
        finally:
            server.shutdown()
    assert "ok       keys: " in found.text
    assert found.problems["audience"].verdict == "warning"
    assert "404" in missing.failures["keys"].fact
    assert "audience" not in missing.problems
