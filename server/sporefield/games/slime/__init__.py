"""Slime: a small adventure for one to three seats, played together."""

from pathlib import Path

from sporefield.engine import Game, Level
from sporefield.games.slime.ai import classic
from sporefield.games.slime.match import Adventure
from sporefield.games.slime.wire import Choose, SlimeSettings

__all__ = ["game"]

game = Game(
    id="slime",
    title="Slime",
    description="A small slime climbs out of a dungeon to meet the rain. Play alone or with two friends.",
    match=Adventure,
    settings=SlimeSettings,
    levels={
        "classic": Level(classic, "Follows you and fights sensibly. With no person to follow, it leads.")
    },
    cooperative=True,
    forfeit=lambda view: Choose(0) if view["match"]["options"] else None,
    page=Path(__file__).parents[2] / "web/static/games/slime",
)
