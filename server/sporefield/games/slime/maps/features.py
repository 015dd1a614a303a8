"""The kinds of thing that more than one map has."""

from sporefield.games.slime.maps.layout import Callback, Feature, MapEvent, Thing
from sporefield.games.slime.motion import Box
from sporefield.games.slime.story import Speech, Story

REACH = 4
"""How far beyond a solid thing its event box goes, since nobody can enter the thing itself."""


def talker(name: str, kind: str, box: Box, *speeches: Speech) -> Feature:
    """A sign or a local, who says the same on every visit."""
    event = MapEvent(name, box.grown(REACH), lambda story: story.say(*speeches))
    return Feature(Thing(name, kind, box, solid=True), (event,))


def dewdrop(name: str, box: Box, remark: str) -> Feature:
    def drink(story: Story) -> None:
        slime = story.progress.party[0]
        slime.max_health += 1
        slime.rest()
        story.progress.dewdrops += 1
        story.remove(name)
        story.say(("", f"A dewdrop! {remark} The Slime's health grows to {slime.max_health}."))

    return Feature(Thing(name, "dewdrop", box), (MapEvent(name, box, drink),))


def stairs(box: Box, destination: str) -> Feature:
    def climb(story: Story) -> None:
        story.destination = destination

    name = f"to_{destination}"
    return Feature(Thing(name, "stairs", box), (MapEvent(name, box.grown(-REACH), climb),))


def enemies(group: str, box: Box, on_victory: Callback) -> Feature:
    """A group stands in a doorway, so the fights come in order."""

    def engage(story: Story) -> None:
        story.encounter = group

    event = MapEvent(group, box.grown(REACH), engage)
    return Feature(Thing(group, "enemies", box, solid=True), (event,), on_victory)
