import pytest


def colours(table):
    return [seat and seat["options"]["colour"] for seat in table.view()["seats"]]


def test_a_pick_is_shown_follows_its_player_and_reaches_the_game(open_village):
    table = open_village(seats=3)
    table.join("ben")
    table.act("ben", "room.options", options={"colour": "blue"})
    table.act("ben", "room.options", options={"motto": "Awoo"})
    assert table.view()["seats"][1]["options"] == {"colour": "blue", "motto": "Awoo"}
    table.act("ben", "sit", seat=2)
    assert colours(table) == ["red", None, "blue"]
    assert table.start("ben", "cy").view()["match"]["hats"] == ["red", "red", "blue"]
    assert table.refusal("ben", "room.options", options={"colour": "red"}).code == "illegal_action"


def test_the_host_picks_for_an_ai_and_its_successor_starts_afresh(open_village):
    table = open_village(seats=3)
    table.act("ada", "add_ai", level="plain")
    table.join("ben")
    table.act("ada", "room.options", seat=1, options={"colour": "blue"})
    assert colours(table) == ["red", "blue", "red"]
    assert table.refusal("ben", "room.options", seat=1, options={}).code == "forbidden"
    assert table.refusal("ada", "room.options", seat=2, options={}).code == "forbidden"
    assert table.refusal("ada", "room.options", seat=9, options={}).message == "No AI sits in that seat."
    table.act("ada", "remove_ai", seat=1)
    table.act("ada", "add_ai", level="plain")
    assert colours(table) == ["red"] * 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"colour": "green"}, "Hat colour"),
        ({"size": 9}, "no seat option “size”. It has: colour, motto."),
        ({"motto": "o" * 1000}, "at most 1000 bytes"),
    ],
)
def test_a_bad_pick_is_refused_with_its_cause(open_village, options, cause):
    refusal = open_village().refusal("ada", "room.options", options=options)
    assert (refusal.code, cause in refusal.message) == ("bad_request", True)


def test_a_watcher_and_a_game_without_options_have_nothing_to_pick(open_village, open_table):
    table = open_village()
    table.join("eve", watch=True)
    assert table.refusal("eve", "room.options", options={}).code == "forbidden"
    plain = open_table()
    assert plain.view()["seats"][0]["options"] is None
    assert "has no seat options" in plain.refusal("ada", "room.options", options={}).message


def test_ais_of_one_level_have_different_names(open_village):
    table = open_village()
    for _ in range(3):
        table.act("ada", "add_ai", level="plain")
    table.act("ada", "remove_ai", seat=2)
    table.act("ada", "add_ai", level="plain")
    assert table.seated == ["ada", "Plain AI", "Plain AI 2", "Plain AI 3"]


def test_a_room_that_uses_nothing_new_stores_nothing_new(open_table):
    table = open_table().start("ben")
    table.act("ada", "resign")
    names = b"options", b"eliminated", b"places", b"scores", b"version", b"cover", b"reserved"
    assert [name for name in names if name in table.machine.tree.snapshot] == []
