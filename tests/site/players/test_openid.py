"""Signing in with ID tokens from a real OpenID provider, npm's `oidc-provider`."""

import asyncio
import shutil
import subprocess

import aiohttp
import pytest

from sporefield.client import Client
from tests.support.checkout import ROOT
from tests.support.processes import Process, free_port
from tests.support.signing import turned_away
from tests.support.wire import Wire

pytestmark = pytest.mark.slow


class Provider(Process):
    def __init__(self, folder):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.redirect = f"{self.url}/back"
        super().__init__(["node", "provider.js", port, self.redirect], folder / "provider.log", cwd=folder)

    def is_ready(self):
        return f"listening as {self.pid}" in self.log

    async def tokens(self, login, client="games"):
        """Logs in and consents as a browser would, then trades the code as the operator's back end would."""
        async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as http:
            ask = {"client_id": client, "response_type": "code", "scope": "openid profile"}
            page = await http.get(f"{self.url}/auth", params=ask | {"redirect_uri": self.redirect})
            page = await http.post(page.url, data={"prompt": "login", "login": login, "password": "any"})
            page = await http.post(page.url, data={"prompt": "consent"})
            trade = {"grant_type": "authorization_code", "code": page.url.query["code"]}
            trade |= {"redirect_uri": self.redirect, "client_id": client, "client_secret": "secret"}
            return await (await http.post(f"{self.url}/token", data=trade)).json()


@pytest.fixture
def provider(tmp_path):
    folder = shutil.copytree(ROOT / "tests/support/openid", tmp_path / "openid")
    subprocess.run(["npm", "ci", "--prefer-offline", "--ignore-scripts"], cwd=folder, check=True)
    with Provider(folder) as provider:
        yield provider


async def test_a_providers_users_sign_in_while_it_is_up_while_it_is_down_and_after_it_changes_its_key(
    provider, start_node
):
    flags = "--jwt-keys", f"{provider.url}/jwks", "--jwt-issuer", provider.url, "--jwt-audience", "games"
    node = start_node("--no-guests", *flags)
    first, second = await provider.tokens("ada"), await provider.tokens("ada")
    async with Client(node.url, jwt=first["id_token"]) as ada:
        assert (ada.user, ada.name) == ("ada", "Dr ada")
    assert "not a signed JWT" in await turned_away(node, jwt=first["access_token"])
    assert "another audience" in await turned_away(
        node, jwt=(await provider.tokens("ada", "forum"))["id_token"]
    )

    provider.kill()
    assert (await Wire.open(node, jwt=second["id_token"])).player == ada.player

    await asyncio.to_thread(provider.start)
    assert (await Wire.open(node, jwt=(await provider.tokens("ada"))["id_token"])).player == ada.player
    assert "does not know" in await turned_away(node, jwt=second["id_token"])
