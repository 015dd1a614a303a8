from pathlib import Path

from sporefield.engine import Game, Level

from .ai import careful, careless
from .rules import Match, Rules

game = Game(
    id="your-game",
    title="Your Game",
    description="Stack stones in turn. Hit the line to score. Go over, and the stone under yours scores.",
    match=Match,
    settings=Rules,
    levels={
        "easy": Level(careless, "Places any stone."),
        "hard": Level(careful, "Tries to leave you nothing that fits."),
    },
    page=Path(__file__).parent / "page",
)
