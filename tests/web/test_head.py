"""What the page's HTML says of the site."""

import json
from html.parser import HTMLParser

import pytest

from sporefield.config import Config
from sporefield.room.catalog import using
from sporefield.site.games.offer import choose_games
from sporefield.web.server import read_pages
from tests.server.riddle import riddle
from tests.support.checkout import ROOT


class Head(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.metas, self.title = html, [], {}, ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        given = dict(attributes)
        self.metas[given.get("name") or given.get("property") or given.get("rel")] = given.get(
            "content", given.get("href")
        )

    def handle_data(self, text):
        if self.tags[-1:] == ["title"] and not self.title:
            self.title = text

    @property
    def home(self):
        return json.loads(self.metas["homes"])[0]


def head_of(game, path="/", **settings):
    with using(choose_games([game])):
        page, _ = read_pages(Config(redis="", page=str(ROOT / "client_web/src"), **settings))
    return Head(page.find(path).body.decode())


@pytest.mark.parametrize("path", ["/", "/r/KM47X", "/replay/KM47X"])
def test_every_link_has_a_preview_in_which_the_title_is_text(path):
    title = """</title><script>"é" & 'x' \\1 <!-- site -->"""
    head = head_of(
        riddle("owl", description='Say "<b>".'), path, title=title, guests=False, jwt_secret="hunter2"
    )
    assert head.title == head.metas["og:title"] == head.metas["og:site_name"] == title
    assert head.metas["og:description"] == head.metas["description"] == 'Say "<b>".'
    assert json.loads(head.metas["site"]) == {
        "title": title,
        "games": ["riddle"],
        "guests": False,
        "accounts": True,
    }
    assert {"script", "b"}.isdisjoint(head.tags)
    assert not any(word in head.html.lower() for word in ("spore", "slime", "hunter2"))


def test_without_a_title_the_site_takes_its_games():
    head = head_of(riddle("owl", description=""))
    assert (head.title, head.metas["og:description"]) == ("Riddle", "Play Riddle in the browser.")
    assert head.metas["icon"].startswith("data:image/svg+xml,")


@pytest.fixture
def with_home(tmp_path):
    (tmp_path / "index.js").touch()
    (tmp_path / "my icon.png").touch()

    def head(content):
        (tmp_path / "home.json").write_bytes(content)
        return head_of(riddle("owl", most=6, page=tmp_path))

    return head


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_games_home_file_is_read_as_editors_save_it(with_home, encoding):
    text = '{\r\n"headline": "Devinez, écoutez", // Big.\r\n"icon": "./my icon.png", "alone": {"seats": 5},}'
    head = with_home(text.encode(encoding))
    assert head.metas["icon"] == "/games/riddle/my%20icon.png"
    assert [head.home[field] for field in ("headline", "pitch", "seats")] == [
        "Devinez, écoutez",
        "Guess the word.",
        5,
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"headline": "Hi" "pitch": ""}', "not used. It is not valid JSON: a comma is missing"),
        (b'{"headlin": "Hi"}', "Its fields are: headline"),
        (b'{"headline": "Hi", "alone": {"seats": 9}}', "6"),
        (b'{"headline": "Hi", "picture": "../x.svg"}', "“../x.svg”, which is not in its folder"),
        (b'{"headline": "Hi", "accent": "red; x"}', "accent must be a colour in hex"),
        (b" " * 70_000, "at most 64 KB"),
    ],
    ids=["syntax", "field", "setting", "image", "accent", "size"],
)
def test_a_faulty_home_file_is_named_and_left_out(with_home, caplog, content, cause):
    assert with_home(content).home["headline"] == "Riddle"
    (warning,) = [message for message in caplog.messages if "home.json of riddle" in message]
    assert cause in warning
