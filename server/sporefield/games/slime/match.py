"""The top phase: the party, its inventory and the story, across maps and fights."""

from collections.abc import Mapping

import msgspec

from sporefield.engine import Phase, Table
from sporefield.games.slime.combat import Combat, PlayerAction
from sporefield.games.slime.exploration import Exploration
from sporefield.games.slime.maps import FIRST_MAP, MAPS
from sporefield.games.slime.maps.layout import Map
from sporefield.games.slime.story import Progress, Story
from sporefield.games.slime.walker import Walker
from sporefield.games.slime.wire import FightEnd, FightStart, MapChanged, SlimeSettings

FORMATION = ((0, 0), (-30, 4), (30, 4))
"""Where each seat arrives, from the middle of a map's start."""


class AdventureState(msgspec.Struct):
    walkers: list[Walker]
    turn: int = 0
    """The seat that takes the party's next turn."""
    map: str = FIRST_MAP
    progress: Progress = msgspec.field(default_factory=Progress)
    defeats: int = 0
    won: bool = False


class Adventure(Phase[Table, AdventureState]):
    id = "match"
    child_phases = (Exploration, Combat)

    def initialize(self, settings: SlimeSettings) -> None:
        self.state = AdventureState([Walker(seat, 0, 0, self.now) for seat in range(settings.seats)])
        self._travel(FIRST_MAP)
        self.set_child(Exploration)

    @property
    def map(self) -> Map:
        return MAPS[self.state.map]

    def leaders(self) -> list[int]:
        """The seats whose steps set off events: the people, or with none the first AI. The rest tag along."""
        playing = self.table.playing()
        return [seat for seat in playing if self.table.seat(seat).ai is None] or playing[:1]

    def pass_turn(self) -> None:
        playing = self.table.playing()
        self.state.turn = next((seat for seat in playing if seat > self.state.turn), min(playing, default=0))

    def carry_out(self, story: Story) -> None:
        if story.destination:
            self._travel(story.destination)
        if story.encounter:
            for walker in self.state.walkers:
                walker.stop()
            self.state.progress.dialogue = []
            self.emit(FightStart(story.encounter))
            self.set_child(Combat, story.encounter)
        if story.ending:
            self.state.won = True
            self.table.finish(self.table.playing(), story.ending)

    def end_fight(self, group: str, won: bool) -> None:
        self.emit(FightEnd(group, won))
        if won:
            story = Story(self.state.progress, self.now)
            story.remove(group)
            for ally in self.state.progress.party:
                ally.rest()
            self.map.victories[group](story)
            self.set_child(Exploration)
            self.carry_out(story)
        else:
            self.state.progress = Progress()
            self.state.defeats += 1
            self._travel(FIRST_MAP)
            Story(self.state.progress, self.now).say(
                ("", "Drip. Cell 4 again, and they have put the key back. But the rain is still up there."),
                ("Slime", "This time: more dewdrops, and the hardest hitter first."),
            )
            self.set_child(Exploration)

    def on_seat_change(self, seat: int) -> None:
        if self.table.seat(seat).resigned:
            self.state.walkers = [walker for walker in self.state.walkers if walker.seat != seat]
            # After a move the turn passes anyway, and passing it here too would skip a friend.
            if self.state.turn == seat and not self._move_is_playing():
                self.pass_turn()

    def on_pause(self, milliseconds: int) -> None:
        for walker in self.state.walkers:
            walker.delay(milliseconds)
        for line in self.state.progress.dialogue:
            line.at += milliseconds
            line.until += milliseconds

    def view(self) -> Mapping[str, object]:
        state, progress = self.state, self.state.progress
        return {
            "map": state.map,
            "scene": self.map.scene,
            "things": self.map.things(progress),
            "quest": self.map.quest(progress),
            "actors": state.walkers,
            "leaders": self.leaders(),
            "inventory": progress.inventory,
            "dewdrops": progress.dewdrops,
            "dialogue": progress.dialogue,
            "party": progress.party,
            "turn": state.turn,
            "defeats": state.defeats,
            "won": state.won,
            # Combat fills these in. They are always here, so that the map is not sent again for each fight.
            "fight": None,
            "enemies": [],
            "options": [],
            "chosen": None,
            "strike": None,
            "animation": None,
        }

    def _move_is_playing(self) -> bool:
        leaf = self.child and self.child.child
        return isinstance(leaf, PlayerAction)

    def _travel(self, destination: str) -> None:
        self.state.map = destination
        x, y = self.map.start.centre
        for walker in self.state.walkers:
            across, down = FORMATION[walker.seat]
            walker.x, walker.y, walker.at = x + across, y + down, self.now
            # A held key carries on, but a timed steer was measured for the old map.
            if walker.until:
                walker.stop()
        Story(self.state.progress, self.now).say(*self.map.arrival)
        self.emit(MapChanged(destination))
