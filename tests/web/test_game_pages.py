import gzip
import os
import unicodedata
from dataclasses import replace

import pytest
from websockets.datastructures import Headers
from websockets.http11 import Request

from sporefield.web import game_pages, http
from sporefield.web.game_pages import GamePages
from sporefield.web.page import PACKAGED
from tests.browser.picnic import game as picnic

SCRIPT = b"export function mount() {}" + b" " * 500


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "page", {"index.js": SCRIPT})


def write(folder, files):
    for name, body in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(body)
    return folder


def pages_of(folder):
    return GamePages([replace(picnic, page=folder)])


def get(pages, path, **headers):
    request = Request(path, Headers({name.replace("_", "-"): value for name, value in headers.items()}))
    return http.answer(request, path, None, None, pages)


def test_a_node_serves_our_games_from_the_page_that_it_is_given(start_node, tmp_path):
    built = write(tmp_path / "built", {"index.html": b"<!doctype html>", "games/slime/index.js": SCRIPT})
    node = start_node("--page", built)
    response = node.get("/games/slime/index.js?again")
    assert (response.body, response.headers["Content-Type"]) == (SCRIPT, "text/javascript; charset=utf-8")
    assert response.headers["Content-Security-Policy"] == node.get("/").headers["Content-Security-Policy"]
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    missing = node.get("/games/sporefield/index.js")
    assert (missing.status, "See the server's log" in missing.text) == (404, True)
    assert f"The page of sporefield is not served: there is no folder {built}/games/sporefield." in node.log


def test_a_browser_checks_every_time_and_sees_a_change_at_once(folder):
    pages, path = pages_of(folder), "/games/picnic/index.js"
    first = get(pages, path, Accept_Encoding="gzip")
    assert (gzip.decompress(first.body), first.headers["Cache-Control"]) == (SCRIPT, "no-cache")
    write(folder, {"index.js": b"// new"})
    assert get(pages, path, If_None_Match=first.headers["ETag"]).status_code == 304
    assert pages.read(replace(picnic, page=folder)) == []
    assert get(pages, path, If_None_Match=first.headers["ETag"]).body == b"// new"


def test_reading_again_forgets_what_has_gone_and_keeps_other_games(folder):
    old = replace(picnic, page=folder)
    write(folder, {"gone.css": b""})
    pages = GamePages([replace(old, version=2, older=(old,)), replace(old, id="picnic-two")])
    (folder / "gone.css").unlink()
    pages.read(old)
    paths = "picnic/index.js", "picnic/gone.css", "picnic@1/index.js", "picnic-two/gone.css"
    assert [get(pages, f"/games/{path}").status_code for path in paths] == [200, 404, 404, 200]


def test_each_version_has_its_own_folder(folder, tmp_path):
    first = replace(picnic, page=write(tmp_path / "first", {"index.js": b"// first"}))
    pages = GamePages([replace(picnic, version=3, page=folder, older=(first, replace(picnic, version=2)))])
    assert get(pages, "/games/picnic@1/index.js").body == b"// first"
    assert get(pages, "/games/picnic%401/index.js").body == b"// first"
    assert b"No game of that id and version" in get(pages, "/games/picnic@2/index.js").body


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("cards.mjs", "text/javascript"),
        ("style.css", "text/css"),
        ("deck.json", "application/json"),
        ("art/PHOTO.JPG", "image/jpeg"),
        ("art/back.svg", "image/svg+xml"),
        ("type.woff2", "font/woff2"),
        ("roll.mp3", "audio/mpeg"),
        ("about.html", "application/octet-stream"),
    ],
)
def test_types(folder, name, kind):
    response = get(pages_of(write(folder, {name: b"x"})), f"/games/picnic/{name}")
    assert response.headers["Content-Type"].partition(";")[0] == kind
    assert "media-src 'self';" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("path", ["my%20art/caf%C3%A9+100%25.png", "my%20art/cafe%CC%81%2B100%25.png"])
def test_names_may_have_spaces_and_accents(folder, form, path):
    write(folder, {unicodedata.normalize(form, "my art/café+100%.png"): b"art"})
    assert get(pages_of(folder), f"/games/picnic/{path}").body == b"art"


def test_nothing_private_is_served(folder, tmp_path):
    private = [".env", ".git/config", "rules.py", "RULES.PY", "rules.py.orig", "__pycache__/x.js", "a.js~"]
    private += ["node_modules/x/index.js", "art/.secret/x.png"]
    write(folder, dict.fromkeys([*private, "art/card.png"], b"x"))
    write(tmp_path, {"beside.txt": b"x", "page-too/x.js": b"x"})
    links = {"out.txt": "../beside.txt", "up": "..", "twin": "../page-too", "env.txt": ".env"}
    links |= {"rules.txt": "rules.py", "art/loop": "..", "self": "self", "broken.js": "nothing"}
    for name, target in {**links, "inside.png": "art/card.png", "pictures": "art"}.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.js")
    served = {"index.js", "art/card.png", "inside.png", "pictures/card.png"}
    assert set(game_pages.read_folder(folder)) == served

    pages = pages_of(folder)
    for path in "", "art", "../beside.txt", "%2e%2e/beside.txt", f"/{tmp_path}/beside.txt", "%00", "%ff":
        assert get(pages, f"/games/picnic/{path}").status_code == 404


def test_the_folder_may_be_a_link_or_lie_in_a_hidden_one(tmp_path):
    (tmp_path / "link").symlink_to(write(tmp_path / ".venv/game/page", {"index.js": SCRIPT}))
    assert get(pages_of(tmp_path / "link"), "/games/picnic/index.js").body == SCRIPT


@pytest.mark.parametrize(
    ("sizes", "cause"),
    [
        ({"Index.js": 1}, "has no index.js."),
        ({"index.js": 1, "film.mp4": 2**24 + 1}, "film.mp4 is over 16 MiB."),
        ({"index.js": 1} | {f"{n}.png": 2**24 for n in range(4)}, "are over 64 MiB in all."),
        ({"index.js": 1} | {f"{n}.png": 0 for n in range(2000)}, "has over 2000 files."),
        ({"index.js": 1, "a/" * 17 + "x.png": 1}, "is over 16 folders deep."),
    ],
)
def test_a_folder_that_cannot_be_served_says_why(tmp_path, sizes, cause):
    for name, size in sizes.items():
        os.truncate(write(tmp_path, {name: b""}) / name, size)
    pages = GamePages()
    (problem,) = pages.read(replace(picnic, page=tmp_path))
    assert problem.startswith("The page of picnic is not served: ")
    assert problem.endswith(cause)
    response = get(pages, "/games/picnic/index.js")
    assert (response.status_code, str(tmp_path).encode() in response.body) == (404, False)


def test_code_must_be_utf8_with_or_without_a_bom(folder):
    source = 'export const title = "Café";\r\n'
    for encoding in "utf-16", "cp1252":
        (problem,) = GamePages().read(replace(picnic, page=write(folder, {"a.js": source.encode(encoding)})))
        assert problem.endswith("a.js is not UTF-8. Save it in that encoding.")
    write(folder, {"a.js": source.encode("utf-8-sig")})
    assert get(pages_of(folder), "/games/picnic/a.js").body == source.encode("utf-8-sig")


def test_naming_the_script_for_its_folder_is_explained(folder):
    (problem,) = GamePages().read(replace(picnic, page=folder / "index.js"))
    assert problem.endswith("index.js is a file. Name the folder that holds it.")


def test_only_folders_of_the_packaged_page_move_with_it(folder, tmp_path):
    built = write(tmp_path / "built", {f"games/{game}/index.js": b"// built" for game in ("ours", "picnic")})
    games = [replace(picnic, id="ours", page=PACKAGED / "games/ours"), replace(picnic, page=folder)]
    pages = GamePages(games, built)
    assert [get(pages, f"/games/{game.id}/index.js").body for game in games] == [b"// built", SCRIPT]
