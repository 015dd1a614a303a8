"""Settings as people type them work, or are named at start."""

import os

import click
import pytest

from sporefield.cli.options import unknown_variables
from sporefield.cli.serve import command as serve
from sporefield.store.errors import StartupError
from sporefield.web.ports import listen
from sporefield.web.settings.flags import secrets
from tests.support.wire import Wire


@pytest.fixture
def read(monkeypatch):
    for name in [name for name in os.environ if name.startswith("SPOREFIELD_")]:
        monkeypatch.delenv(name)

    def read(*flags, **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return serve.make_context("serve", list(flags)).params

    return read


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("port", ' "8000"\r', 8000),
        ("redis", "'redis://h'", "redis://h"),
        ("redis", '""', None),
        ("chat", "Off ", False),
        ("max_memory", "512mb", 512 << 20),
        ("max_memory", "1.5 GiB", 3 << 29),
        ("max_memory", "2G", 2 << 30),
        ("log_level", "DEBUG\r", "debug"),
        ("origin", '"a.test, b.test"', ("a.test", "b.test")),
        ("origin", '"a.test","b.test"', ("a.test", "b.test")),
    ],
)
def test_a_variable_may_have_quotes_and_spaces(read, name, typed, value):
    assert read(**{f"SPOREFIELD_{name.upper()}": typed})[name] == value


def test_a_repeatable_flag_takes_a_list_too(read):
    assert read("--origin", "a.test,b.test", "--origin", "c.test")["origin"] == ("a.test", "b.test", "c.test")


@pytest.mark.parametrize(
    ("name", "typed"),
    [("CLAIM_SECONDS", "nan"), ("DRAIN_SECONDS", "inf"), ("DRAIN_SECONDS", "5s"), ("CHAT", "disabled")],
)
def test_a_value_that_cannot_be_read_is_named(read, name, typed):
    with pytest.raises(click.BadParameter) as error:
        read(**{f"SPOREFIELD_{name}": typed})
    assert f"SPOREFIELD_{name}" in error.value.format_message()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("SPOREFIELD_REDIS_URL", "SPOREFIELD_REDIS"),
        ("SPOREFIELD_TRUSTED_PROXIES", "SPOREFIELD_TRUSTED_PROXY"),
        ("SPOREFIELD_ALLOWED_ORIGINS", "SPOREFIELD_ORIGIN"),
        ("SPOREFIELD_NO_CHAT", "SPOREFIELD_CHAT"),
        ("SPOREFIELD_DATA_DIR", "SPOREFIELD_DATA"),
        ("sporefield_port", "SPOREFIELD_PORT"),
    ],
)
def test_an_unknown_variable_is_named_with_the_nearest(read, typed, meant):
    read(**{typed: "hunter2"}, SPOREFIELD_WORKERS="2", SPOREFIELD_CONDA_CHANNEL="x")
    assert unknown_variables(serve) == [f"{typed} is not a setting, and is ignored. The nearest is {meant}."]


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "http://127.0.0.1", "a..b"])
def test_a_host_that_is_none_is_named(host):
    with pytest.raises(StartupError, match="--host"):
        listen(host, 0)


async def test_a_node_takes_what_it_can_and_warns_of_the_rest(start_node, start_redis, tmp_path):
    redis = start_redis("requirepass a+b")
    variables = {"SPOREFIELD_ORIGIN": "a.test", "SPOREFIELD_REDIS_URL": "redis://:hunter2@h"}
    url = f"redis://127.0.0.1:{redis.port}?password=a+b"
    node = start_node("--data", tmp_path, "--page", tmp_path, redis=url, env=variables)
    await (await Wire.connect(node, origin="https://a.test")).ok("hello", version=1)
    for words in ("The nearest is SPOREFIELD_REDIS.", "--data is not used", "no index.html"):
        assert words in node.log
    assert "hunter2" not in node.log


@pytest.mark.parametrize("typed", ["512", "lots", "-1gb", "1e9", "999999999999tb"])
def test_a_memory_size_that_cannot_be_meant_is_refused(read, typed):
    with pytest.raises(click.BadParameter, match="such as 512MB"):
        read(f"--max-memory={typed}")


def test_games_stand_between_commas_and_keep_their_spaces(read):
    assert read(SPOREFIELD_GAMES='"Spore Field, slime,"')["games"] == ("Spore Field", "slime")
    assert read("--games", "Spore Field", "--games", "a,b")["games"] == ("Spore Field", "a", "b")


def test_the_secrets_are_variables_only(read):
    read(SPOREFIELD_JWT_SECRET=' "a b"\r', SPOREFIELD_API_KEY="key", SPOREFIELD_WEBHOOK_SECRET="")
    assert secrets() == {"jwt_secret": "a b", "api_key": "key", "webhook_secret": None}
    assert unknown_variables(serve) == []
    with pytest.raises(click.NoSuchOption):
        read("--api-key", "key")
