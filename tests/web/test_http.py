import gzip
import json
import socket

import pytest

from tests.support.wire import Wire

INDEX = b'<!doctype html><meta name="build" content="abc123">' + b" " * 500


@pytest.fixture(scope="module")
def site(module_stage, tmp_path_factory):
    page = tmp_path_factory.mktemp("page")
    (page / "assets").mkdir()
    (page / "index.html").write_bytes(INDEX)
    (page / "assets/main-1234.js").write_text("export {};")
    (page.parent / "beside.txt").write_text("not for visitors")
    return module_stage.start_node("--page", page, env={"SPOREFIELD_LOG_FORMAT": "json"})


def raw(node, request):
    with socket.create_connection(("127.0.0.1", node.port), timeout=30) as connection:
        connection.sendall(request)
        return connection.makefile("rb").read()


@pytest.mark.parametrize(
    "path", ["/", "/?from=chat", "/r/KM47X", "/r/any%20thing/else", "/replay/X", "/learn", "//", "//r//KM47X"]
)
def test_every_screen_is_the_page_under_a_strict_policy(site, path):
    response = site.get(path)
    assert (response.status, response.body, response.headers["Cache-Control"]) == (200, INDEX, "no-cache")
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


def test_hashed_files_are_cached_for_good_and_the_page_is_checked(site):
    script = site.get("/assets/main-1234.js")
    assert "immutable" in script.headers["Cache-Control"]
    assert script.headers["Content-Type"].startswith("text/javascript")
    assert site.get("/", {"If-None-Match": site.get("/").headers["ETag"]}).status == 304


def test_compression_is_used_only_where_it_is_accepted(site):
    assert gzip.decompress(site.get("/", {"Accept-Encoding": "br, gzip;q=0.5"}).body) == INDEX
    assert site.get("/", {"Accept-Encoding": "gzip;q=0"}).body == INDEX


@pytest.mark.parametrize("path", ["/nothing", "/../beside.txt", "/assets/%2e%2e/index.html", "/metrics"])
def test_nothing_else_is_served(site, path):
    assert site.get(path).status == 404


def test_only_a_browsers_navigation_gets_the_page_for_an_unknown_address(site):
    browser = {"Accept": "text/html,*/*;q=0.8", "If-None-Match": site.get("/").headers["ETag"]}
    response = site.get("/play", browser)
    assert (response.status, response.body, response.headers["Cache-Control"]) == (404, INDEX, "no-store")
    for path, headers in (
        ("/play", {"Accept": "*/*"}),
        ("/assets/gone.js", browser),
        ("/games/x/a.js", browser),
    ):
        response = site.get(path, headers)
        assert (response.status, response.headers["Content-Type"]) == (404, "text/plain; charset=utf-8")


def test_head_and_old_or_odd_requests(site):
    assert raw(site, b"HEAD / HTTP/1.1\r\nHost: x\r\n\r\n").endswith(b"\r\n\r\n")
    assert raw(site, b"GET /healthz HTTP/1.0\r\n\r\n").startswith(b"HTTP/1.1 200")
    assert raw(site, b"GET /ws HTTP/1.1\r\nHost: x\r\n\r\n").startswith(b"HTTP/1.1 426")
    assert raw(site, b"GET /" + b"a" * 20_000 + b" HTTP/1.1\r\n\r\n").startswith(b"HTTP/1.1 414")
    assert raw(site, b"\x16\x03\x01 not http\r\n\r\n").startswith(b"HTTP/1.1 400")
    assert site.get("/", method="DELETE").status == 405


async def test_hello_names_the_build_and_metrics_count(site):
    wire = await Wire.open(site)
    assert wire.hello["build"] == "abc123"
    await wire.refused(await wire.create(), "start")
    assert site.metric("sporefield_connections") == site.metric("sporefield_rooms") == 1
    assert site.metric("sporefield_refusals_total", code="illegal_action") == 1
    assert site.metric("sporefield_commits_total") == 2


def test_logs_can_be_json(site):
    assert "serving" in [json.loads(line)["message"] for line in site.log.splitlines()]
