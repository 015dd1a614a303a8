"""The JavaScript client in someone else's page, on another origin."""

import shutil
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.client_js.package import packed
from tests.client_js.storm import assert_nothing_lost_or_doubled, kill_in_mid_answer
from tests.support.checkout import ROOT

START = """async ([module, site]) => {
  const [{ connect }, { storm }] = await Promise.all([import(module), import("/storm.js")]);
  window.player = await storm(connect, site);
  return player.code;
}"""


@pytest.fixture
def their_site(tmp_path):
    (tmp_path / "index.html").write_text('<!doctype html><title>Ours</title><link rel="icon" href="data:,">')
    shutil.copy(ROOT / "tests/client_js/storm.js", tmp_path)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("source", ["package", "server"])
async def test_a_killed_server_loses_and_doubles_nothing(
    browse, start_site, start_link, their_site, tmp_path, tmp_path_factory, source
):
    node = start_site("--origin", their_site)
    link, module = start_link(node), f"{node.url}/client.js"
    if source == "package":
        with tarfile.open(packed(tmp_path_factory.getbasetemp())) as archive:
            (tmp_path / "packed.js").write_bytes(archive.extractfile("package/dist/client.js").read())
        module = "/packed.js"
    page = await browse(outages=True)
    await page.goto(their_site)
    await kill_in_mid_answer(node, link, await page.evaluate(START, [module, link.url]))
    assert_nothing_lost_or_doubled(await page.evaluate("player.stop()"))


async def test_a_page_of_the_site_itself_imports_it_and_hears_why_it_is_refused(browse):
    page = await browse()
    await page.goto("/learn")
    code, seat = await page.evaluate(
        """async () => {
          const client = await (await import("/client.js")).connect("/");
          const room = await client.create("sporefield");
          return [await room.act({ type: "start" }).catch((error) => error.code), room.seat];
        }"""
    )
    assert (code, seat) == ("illegal_action", 0)
