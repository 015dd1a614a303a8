"""deploy/site.env, filled in and read by Compose, and a node that runs with what Compose made of it."""

import json
import re
import time

import jwt
import pytest

from tests.deploy.site import Caddy, read_compose
from tests.support.back_end import JWT_SECRET, SECRETS, Api, Receiver
from tests.support.checkout import ROOT
from tests.support.processes import free_port
from tests.support.site import SHORT, enter, replay_of
from tests.support.wire import Wire

PATTERN = (ROOT / "deploy/site.env").read_text()


def compose_with(folder, **changes):
    settings = dict(re.findall(r"(?m)^#(SPOREFIELD_\w+)=(.*)", PATTERN)) | SECRETS | changes
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    result = read_compose(folder / ".env", SITE_DOMAIN="localhost")
    assert (result.returncode, result.stderr) == (0, "")
    return settings, json.loads(result.stdout)


def test_every_setting_reaches_the_nodes_which_can_call_out_but_publish_nothing(tmp_path):
    settings, compose = compose_with(tmp_path)
    services, networks = compose["services"], compose["networks"]
    assert len(settings) > 10
    for node in services["node1"], services["node2"]:
        assert {name: node["environment"][name] for name in settings} == {
            name: value.strip('"') for name, value in settings.items()
        }
        assert node["environment"]["SPOREFIELD_API_HOST"] == "0.0.0.0"
        assert "ports" not in node
        assert any(not networks[name].get("internal") for name in node["networks"])
        # Over any other network, Caddy would come from an address that the nodes do not trust.
        assert node["networks"].keys() & services["caddy"]["networks"].keys() == {"inside"}
    assert list(services["valkey"]["networks"]) == ["inside"]


def test_without_settings_there_is_no_api(compose):
    environment = compose["services"]["node1"]["environment"]
    assert environment["SPOREFIELD_API_PORT"] == environment["SPOREFIELD_API_HOST"] == ""


@pytest.mark.slow
async def test_a_user_plays_a_reserved_match_and_the_proxy_does_not_reach_the_api(stage):
    api, receiver = Api(free_port()), stage.enter_context(Receiver())
    own = {"SPOREFIELD_JWT_KEYS": "", "SPOREFIELD_API_PORT": api.port, "SPOREFIELD_WEBHOOK": receiver.url}
    settings, compose = compose_with(stage.folder, **own)
    given = compose["services"]["node1"]["environment"]
    node = stage.start_node(env={name: given[name] for name in settings})
    caddy = stage.enter_context(Caddy(stage.folder / "caddy", [node]))
    assert "<title>Tuesday Club" in caddy.get("/").text
    assert (caddy.get("/openapi.json").status, api("GET", "/openapi.json").status) == (404, 200)

    claims = {"iss": given["SPOREFIELD_JWT_ISSUER"], "aud": given["SPOREFIELD_JWT_AUDIENCE"]}
    ada = await Wire.open(node, jwt=jwt.encode({"sub": "42", "exp": time.time() + 600, **claims}, JWT_SECRET))
    assert ada.hello["site"]["guests"] is False
    room = api.open_room({"game": "sporefield", "settings": SHORT, "seats": [{"user": "42"}, {"ai": "easy"}]})
    await ada.act(await enter(room, ada), "resign")
    assert (await receiver.delivered(await replay_of(ada, room))).verified()["data"]["room"] == room
