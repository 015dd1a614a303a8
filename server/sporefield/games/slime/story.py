"""How far the adventure has come, and what a map's events can do to it."""

from dataclasses import dataclass

import msgspec

from sporefield.games.slime.cast import SLIME
from sporefield.games.slime.fighting import Combatant

Speech = tuple[str, str]
"""A speaker, who is empty for the narrator, and the words."""

GLANCE_MS = 1500
LETTER_MS = 45


class Line(msgspec.Struct):
    speaker: str
    text: str
    at: int
    until: int


class Progress(msgspec.Struct):
    """All that a defeat takes away."""

    party: list[Combatant] = msgspec.field(default_factory=lambda: [SLIME.spawn()])
    inventory: list[str] = []
    gone: list[str] = []
    """The ids of things that were taken, opened or beaten, and of one-time events that have fired."""
    dewdrops: int = 0
    dialogue: list[Line] = []


@dataclass
class Story:
    """What a callback is handed. The match carries out a journey, a fight or the ending after it returns."""

    progress: Progress
    now: int
    destination: str | None = None
    encounter: str | None = None
    ending: str | None = None
    """The reason that the match ends with."""

    def say(self, *speeches: Speech) -> None:
        """Each line carries its own times, so that none needs a commit to come or go."""
        lines, at = [], self.now
        for speaker, text in speeches:
            lines.append(Line(speaker, text, at, at + GLANCE_MS + LETTER_MS * len(text)))
            at = lines[-1].until
        self.progress.dialogue = lines

    def remove(self, *ids: str) -> None:
        self.progress.gone.extend(ids)
