"""`--games`: what a site offers, and what becomes of the games that it does not."""

from types import SimpleNamespace

import pytest

from sporefield.room import catalog
from sporefield.site.games.offer import choose_games
from sporefield.store.errors import StartupError
from tests.server.riddle import riddle
from tests.support.site import friendly_match, unpack_frames, upload
from tests.support.wire import Wire, start_match


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ([], ("sporefield", "slime")),
        (["SLIME"], ("slime",)),
        (["Spore Field"], ("sporefield",)),
        (["spore-field", "slime", "sporefield"], ("sporefield", "slime")),
        (["slime sporefield"], ("slime", "sporefield")),
        (["“Slimé”"], ("slime",)),
    ],
)
def test_games_are_named_as_people_type_them(typed, offered, monkeypatch):
    ours = {name: entry for name, entry in catalog._entry_points().items() if name in (*offered, "slime")}
    monkeypatch.setattr(catalog, "_entry_points", lambda: ours)
    assert choose_games(typed) == catalog.Catalog(offered)


def test_a_game_is_found_by_a_title_that_is_not_its_id(monkeypatch):
    game = riddle("owl", id="r2", title="Liar\u2019s Dice")
    monkeypatch.setattr(
        catalog, "_entry_points", lambda: {"r2": SimpleNamespace(name="r2", load=lambda: game)}
    )
    assert choose_games(["liar's dice"]).offered == ("r2",)


@pytest.mark.parametrize("typed", ["chess", "slime chess", "!"])
def test_an_unknown_name_gets_the_list(typed):
    with pytest.raises(StartupError, match=f"“{typed}”.*The installed games are: sporefield, .*slime"):
        choose_games([typed])


@pytest.fixture
def with_a_broken_game(tmp_path):
    package = tmp_path / "broken-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[sporefield.games]\nbroken = no_such_module:game\n")
    return {"PYTHONPATH": tmp_path}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "words"), [((), "“broken” does not load"), (("--games=chess",), "“chess”")]
)
def test_a_game_that_cannot_be_offered_stops_the_start(start_node, with_a_broken_game, flags, words):
    node = start_node(*flags, env=with_a_broken_game, wait=False)
    assert node.wait() == 1
    (line,) = node.log.splitlines()
    assert words in line


@pytest.mark.slow
async def test_a_withdrawn_game_finishes_and_replays_but_is_not_to_be_had(start_node, with_a_broken_game):
    before = start_node()
    ada, bob = await Wire.open(before), await Wire.open(before)
    _, replay = await friendly_match(ada, bob, turns=1)
    running = await start_match(ada, bob)
    kept = await bob.create("slime")
    node = start_node("--games", "Slime", "--workers", 2, env=with_a_broken_game)
    ada = await Wire.open(node, token=ada.hello["token"])

    assert [one["game"] for one in (await ada.ok("games"))["games"]] == ["slime"]
    assert [one["room"] for one in (await ada.ok("rooms"))["rooms"]] == [kept]
    assert "sporefield" not in str(await ada.ok("profile"))
    for kind in ("create", "quick_match", "rooms", "leaderboard", "bots"):
        for game in ("sporefield", "Spore Field", "broken"):
            refusal = await ada.ask(kind, game=game)
            assert refusal["code"] == "not_found"
            assert refusal["message"].endswith("The games are: slime.")
    assert (await ada.ask("games", game="broken"))["code"] == "not_found"

    assert (await ada.ok("games", game="sporefield"))["games"][0]["title"] == "Spore Field"
    assert unpack_frames(await ada.ok("replay", replay=replay))
    file = (await ada.ok("replay_file", replay=replay))["file"]
    refusal = await upload(ada, file.replace('"sporefield"', '"chess"').encode())
    assert "sporefield" not in refusal["message"]
    assert "chess" in refusal["message"]

    await ada.ok("join", room=running)
    await ada.act(running, "resign")
    await ada.phase(running, "finished")
    assert "no longer offers" in (await ada.ask("act", room=running, action={"type": "rematch"}))["message"]
