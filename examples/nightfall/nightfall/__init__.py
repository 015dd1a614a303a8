from pathlib import Path

from sporefield.engine import Game, Level

from .ai import wary
from .rules import Match
from .words import Rules

game = Game(
    id="nightfall",
    title="Nightfall",
    description="Wolves hide among five to eight villagers. Talk, vote, and find them before they find you.",
    match=Match,
    settings=Rules,
    levels={"wary": Level(wary, "Weighs what everyone says and does, and lies when it is a wolf.")},
    has_clock=lambda rules: True,
    page=Path(__file__).with_name("page"),
)
