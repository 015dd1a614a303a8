"""The keys that sign users' tokens: their kinds, their rotation, and a key server that fails."""

import asyncio
import json
import os

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from sporefield.config import Config
from sporefield.engine import Refused
from sporefield.service.tasks import Tasks
from sporefield.site.players import key_sources, keyring
from sporefield.site.players.jwts import JwtChecker
from sporefield.site.players.key_set import MAX_BYTES, MAX_KEYS
from sporefield.site.players.sign_in_settings import check_sign_in_settings
from sporefield.store.errors import StartupError
from tests.support.processes import free_port
from tests.support.signing import SECRET, KeyServer, SigningKey, key_set, signed, turned_away
from tests.support.waiting import async_wait_until
from tests.support.wire import Wire

OLD, NEW = SigningKey("old"), SigningKey("new")
RSA = rsa.generate_private_key(65537, 2048)
PEM = RSA.public_key().public_bytes(serialization.Encoding.PEM, serialization.PublicFormat.PKCS1)
SHARED = {"kty": "oct", "k": jwt.utils.base64url_encode(SECRET.encode()).decode()}


def of_keyring(caplog):
    return [record for record in caplog.records if record.name.endswith("keyring")]


@pytest.fixture
def server():
    with KeyServer(OLD) as server:
        yield server


@pytest.fixture
def file(tmp_path):
    return tmp_path / "keys.json"


@pytest.fixture
async def checker():
    """`check = await checker(place)`; `await check(token)` gives the user, or else the refusal's words."""
    tasks = Tasks()

    async def start(place):
        config = Config(redis="", jwt_keys=str(place))
        ring = keyring.Keyring(config, tasks)
        ring.start()
        for routine in ring.routines():
            tasks.every(routine.seconds, routine.work)
        await async_wait_until(lambda: ring.keys or ring.trouble)

        async def check(token):
            try:
                return (await JwtChecker(ring, config).check(token)).user
            except Refused as refusal:
                return refusal.message

        return check

    yield start
    await tasks.close()


async def test_each_kind_of_key_checks_by_its_own_algorithm_alone(checker, file):
    kinds = [
        SigningKey("rs", RSA, "RS256"),
        SigningKey("ps", RSA, "PS256"),
        SigningKey("es", ec.generate_private_key(ec.SECP384R1()), "ES384"),
        SigningKey("ed", ed25519.Ed25519PrivateKey.generate(), "EdDSA"),
    ]
    kinds[1].jwk["alg"] = "PS256"
    file.write_bytes(key_set(*kinds))
    check = await checker(file)
    assert [await check(key.sign()) for key in kinds] == ["ada"] * 4
    assert await check(SigningKey(None, RSA, "RS256").sign()) == "ada"

    for key, algorithm in [(RSA, "PS256"), (RSA, "RS512"), (None, "none"), (PEM[40:], "HS256")]:
        assert "this site takes RS256." in await check(signed("ada", key, algorithm, {"kid": "rs"}))
    assert "wrong algorithm" in await check(signed("ada", OLD.private, "ES256", {"jwk": OLD.jwk}))


async def test_keys_that_must_not_sign_are_passed_over(checker, server, file, caplog):
    with pytest.warns(jwt.warnings.InsecureKeyLengthWarning):
        weak = SigningKey("weak", rsa.generate_private_key(65537, 1024), "RS256")
        by_weak = weak.sign()
    unusable = [NEW.jwk | {"use": "enc"}, NEW.jwk | {"key_ops": ["wrapKey"]}, NEW.jwk | {"alg": "none"}]
    unusable += [weak.jwk, {"kty": "new"}, {"kty": "oct"}, {"kty": "RSA", "n": 1, "e": []}, "text", None]
    server.body = json.dumps({"keys": [*unusable, SHARED, OLD.jwk]}).encode()
    check = await checker(server.url)
    assert await check(OLD.sign()) == "ada"
    assert "does not know" in await check(NEW.sign())
    assert "does not know" in await check(by_weak)
    assert "wrong algorithm" in await check(signed("ada"))
    assert [record.places for record in of_keyring(caplog)] == [[3, 4, 5, 6, 7, 8, 9, 10]]

    private = jwt.algorithms.RSAAlgorithm.to_jwk(RSA, as_dict=True)
    file.write_text(json.dumps({"keys": [SHARED, private]}), encoding="utf-8-sig")
    check = await checker(file)
    assert [await check(signed("ada")), await check(signed("ada", RSA, "RS256"))] == ["ada", "ada"]


async def test_a_changed_file_counts_at_once_and_a_broken_one_not_at_all(checker, file):
    file.write_bytes(key_set(OLD))
    check = await checker(file)
    file.write_bytes(key_set(NEW))
    assert "does not know" in await check(OLD.sign())
    file.write_bytes(key_set(OLD)[:30])
    assert await check(NEW.sign()) == "ada"
    file.unlink()
    assert await check(NEW.sign()) == "ada"
    file.write_bytes(key_set())
    assert "does not know" in await check(NEW.sign())


async def test_known_keys_are_cached_and_a_new_one_is_fetched_once_for_all_who_need_it(checker, server):
    check = await checker(server.url)
    assert [await check(OLD.sign()), await check(OLD.sign()), server.fetches] == ["ada", "ada", 1]
    server.body = key_set(OLD, NEW)
    assert await asyncio.gather(*(check(NEW.sign()) for _ in range(20))) == ["ada"] * 20
    assert server.fetches == 2

    same_name = SigningKey("new")
    server.body = key_set(same_name)
    assert await check(same_name.sign()) == "ada"


async def test_unknown_keys_cause_few_fetches_and_do_not_hold_up_a_rotation(checker, server, monkeypatch):
    monkeypatch.setattr(keyring, "EXTRA_FETCH_SECONDS", 1000)
    check = await checker(server.url)
    for number in range(30):
        assert "does not know" in await check(SigningKey(str(number)).sign())
    assert server.fetches == 1 + keyring.EXTRA_FETCHES

    monkeypatch.setattr(keyring, "EXTRA_FETCH_SECONDS", 0.05)
    check = await checker(server.url)
    for number in range(30):
        await check(SigningKey(str(number)).sign())
    server.body = key_set(NEW)

    async def works():
        return await check(NEW.sign()) == "ada"

    await async_wait_until(works)


async def test_a_withdrawn_key_stops_working_though_nobody_uses_another(checker, server, monkeypatch):
    monkeypatch.setattr(keyring, "REFRESH_SECONDS", 0.05)
    check = await checker(server.url)
    server.body = key_set(NEW)

    async def refused():
        return "does not know" in await check(OLD.sign())

    await async_wait_until(refused)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda server: server.stop(), "cannot be reached"),
        (lambda server: server.answering.clear(), "did not answer within"),
        (lambda server: setattr(server, "status", 503), "status 503"),
        (lambda server: vars(server).update(status=302, headers={"Location": "/jwks"}), "not followed"),
        (lambda server: server.headers.update({"Content-Length": "9999"}), "no whole answer"),
        (lambda server: setattr(server, "body", b"<html>"), "not JSON"),
        (lambda server: setattr(server, "body", b" " * 3 * MAX_BYTES), "larger than"),
        (lambda server: setattr(server, "body", b'{"jwks_uri": "/jwks"}'), "jwks_uri"),
    ],
)
async def test_known_keys_outlast_any_fault_of_the_key_server(
    checker, server, caplog, monkeypatch, fault, cause
):
    check = await checker(server.url.replace("//", "//me:hunter2@"))
    if "within" in cause:
        monkeypatch.setattr(key_sources, "FETCH_SECONDS", 0.05)
    fault(server)
    for _ in range(2):
        assert "cannot be read now" in await check(NEW.sign())
    assert await check(OLD.sign()) == "ada"
    (warning,) = of_keyring(caplog)
    assert cause in warning.cause
    assert "hunter2" not in warning.cause


@pytest.mark.slow
async def test_a_node_starts_without_its_key_server_and_a_slow_one_delays_nobody_else(start_node):
    port = free_port()
    node = start_node("--jwt-keys", f"http://127.0.0.1:{port}/jwks")
    assert "cannot read the keys" in await turned_away(node, "unavailable", jwt=OLD.sign())
    assert node.metric("sporefield_jwt_key_failures_total") >= 1
    with KeyServer(OLD, port=port) as server:
        ada = await Wire.open(node, jwt=OLD.sign())
        server.body = key_set(OLD, NEW)
        server.answering.clear()
        fetches, waiting = server.fetches, asyncio.create_task(Wire.open(node, jwt=NEW.sign()))
        await async_wait_until(lambda: server.fetches > fetches)
        await Wire.open(node, jwt=OLD.sign())
        assert not waiting.done()
        server.answering.set()
        assert (await waiting).player == ada.player


def complaint(**settings):
    with pytest.raises(StartupError) as raised:
        check_sign_in_settings(Config(redis="", **settings))
    return str(raised.value)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"jwt_secret": SECRET[1:]}, "too short: it has 31 bytes"),
        ({"jwt_secret": PEM.decode()}, "holds a key"),
        ({"jwt_secret": SECRET, "jwt_keys": "keys.json"}, "not both"),
        ({"guests": False}, "nobody could get in"),
        ({"jwt_issuer": "me"}, "--jwt-issuer needs"),
        ({"sign_in_url": "https://club.test"}, "--sign-in-url needs"),
        ({"jwt_secret": SECRET, "sign_in_url": "javascript:go()"}, "a whole URL"),
        ({"home_url": "javascript:go()"}, "--home-url takes a whole URL"),
        ({"home_url": "club.test"}, "--home-url takes a whole URL"),
        ({"jwt_audience": "us"}, "--jwt-audience needs"),
        ({"jwt_keys": "ftp://id.test/jwks"}, "a URL such as"),
        ({"jwt_keys": "https:///jwks"}, "a URL such as"),
        ({"jwt_keys": "https://id.test:port/jwks"}, "a URL such as"),
        ({"jwt_keys": "id.test/jwks"}, "no such file"),
        ({"jwt_keys": os.curdir}, "not an ordinary file"),
        ({"jwt_keys": json.dumps({"keys": [SHARED]})}, "not the keys themselves"),
    ],
    ids=range(16),
)
def test_settings_that_cannot_work_are_named(settings, cause):
    said = complaint(**settings)
    assert cause in said
    assert SECRET[1:] not in said
    assert SHARED["k"] not in said


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (PEM, "PEM"),
        (b'{\n"keys": [,]}', "not JSON (line 2)"),
        (b"[" * 100_000, "not JSON"),
        (json.dumps(OLD.jwk).encode(), "no list named “keys”"),
        (key_set(), "no key that can check"),
        (b'{"keys": [{"kty": "oct", "k": "c2hvcnQ"}]}', "a shared one 32 bytes"),
        (key_set(*[OLD] * (MAX_KEYS + 1)), "more than 200"),
    ],
    ids=range(8),
)
def test_a_file_that_holds_no_keys_is_named(file, content, cause):
    file.write_bytes(content)
    said = complaint(jwt_keys=str(file))
    assert str(file) in said
    assert cause in said


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_the_command_stops_with_that_one_line(start_node, workers):
    node = start_node("--workers", workers, env={"SPOREFIELD_JWT_SECRET": "hunter2"}, wait=False)
    assert node.wait() != 0
    assert node.log.splitlines()[-1].startswith("Error: SPOREFIELD_JWT_SECRET is too short")
