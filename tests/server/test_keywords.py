"""The keywords of `serve` are its flags, and are checked as they are."""

from dataclasses import fields
from pathlib import Path

import pytest

from sporefield.config import Config
from sporefield.server import serve
from sporefield.web.settings.keywords import read_keywords


def test_every_setting_is_a_keyword():
    assert read_keywords({field.name: None for field in fields(Config)}).keys() >= {"ai_workers", "api_key"}


@pytest.mark.parametrize(
    ("keywords", "name", "value"),
    [
        ({"port": "80"}, "port", 80),
        ({"data": "here"}, "data", Path("here")),
        ({"max_memory": "1 GB"}, "max_memory", 1 << 30),
        ({"max_memory": 1 << 30}, "max_memory", 1 << 30),
        ({"origin": "a.test, b.test"}, "origin", ("a.test", "b.test")),
        ({"origin": ["a.test"]}, "origin", ("a.test",)),
        ({"chat": False}, "chat", False),
        ({"no_guests": True}, "guests", False),
        ({"title": " Chess\n club "}, "title", "Chess club"),
        ({"title": ""}, "title", None),
        ({"claim_seconds": 0.5, "workers": 1}, "claim_seconds", 0.5),
    ],
)
def test_a_value_is_read_as_its_flag_reads_it(keywords, name, value):
    assert read_keywords(keywords)[name] == value


def test_only_the_secrets_come_from_variables(monkeypatch):
    for name in ("PORT", "API_KEY", "JWT_SECRET"):
        monkeypatch.setenv(f"SPOREFIELD_{name}", "1234")
    settings = read_keywords({"jwt_secret": "given"})
    assert (settings.get("port"), settings["api_key"], settings["jwt_secret"]) == (None, "1234", "given")


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"prot": 1}, TypeError, "no keyword “prot”. The nearest is “port”"),
        ({"port": 70_000}, ValueError, "“port”: 70000 is not in the range"),
        ({"port": 80.5}, ValueError, "“port”"),
        ({"port": True}, ValueError, "“port”"),
        ({"claim_seconds": float("nan")}, ValueError, "nan is not a number"),
        ({"chat": "perhaps"}, ValueError, "“chat”"),
        ({"title": ["Club"]}, TypeError, "“title” cannot be a list"),
        ({"title": "x" * 101}, ValueError, "1 to 100 visible characters"),
        ({"title": "\u200b"}, ValueError, "1 to 100 visible characters"),
        ({"title": "caf\udce9"}, ValueError, "encoding"),
        ({"api_key": b"hunter2"}, TypeError, "“api_key” must be a str, not bytes.$"),
        ({"guests": True, "no_guests": True}, TypeError, "either"),
        ({"workers": 2}, ValueError, "runs one node"),
        ({"games": []}, ValueError, "“games” is empty"),
        ({"games": [pytest]}, TypeError, "must be a Game"),
    ],
)
async def test_a_keyword_that_cannot_be_meant_is_named(tmp_path, keywords, error, words):
    with pytest.raises(error, match=words):
        async with serve(data=tmp_path, **keywords):
            pytest.fail("It started.")
