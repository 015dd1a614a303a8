"""Spore Field: colonies race for a hex board, with every move sealed until all are in."""

from pathlib import Path

from sporefield.engine import Game, Query
from sporefield.games.spore.ai.coach import SporeCoach
from sporefield.games.spore.ai.levels import LEVELS
from sporefield.games.spore.ai.master import THINKING_SECONDS, NoArguments, hint
from sporefield.games.spore.moves import Choice, Move
from sporefield.games.spore.phases import Match
from sporefield.games.spore.position import Position
from sporefield.games.spore.queries import Ground, Scene, preview, sample_terrain, simulate
from sporefield.games.spore.settings import SporeSettings

__all__ = ["Position", "game"]

game = Game(
    id="sporefield",
    title="Spore Field",
    description="Plant spores at the same moment as your rivals, and outgrow them.",
    match=Match,
    settings=SporeSettings,
    added_settings=("terrain", "position"),
    levels=LEVELS,
    queries={
        "preview": Query(Choice, preview),
        "simulate": Query(Scene, simulate, scope="game"),
        "terrain": Query(Ground, sample_terrain, scope="game"),
        "hint": Query(NoArguments, hint, scope="solo", seconds=THINKING_SECONDS),
    },
    coach=SporeCoach(),
    has_clock=lambda settings: settings.turn_seconds > 0,
    forfeit=lambda view: Move(None),
    page=Path(__file__).parents[2] / "web/static/games/sporefield",
)
