"""Everyone who fights, and their numbers."""

from typing import NamedTuple

from sporefield.games.slime.fighting import Combatant, Move, Status


class Species(NamedTuple):
    kind: str
    name: str
    health: int
    moves: tuple[Move, ...]
    statuses: tuple[Status, ...] = ()

    def spawn(self) -> Combatant:
        return Combatant(
            self.kind, self.kind, self.name, self.health, self.health, self.moves, list(self.statuses)
        )


class Group(NamedTuple):
    name: str
    taunt: str
    members: tuple[Species, ...]

    def spawn(self) -> list[Combatant]:
        return [member.spawn() for member in self.members]


SLIME = Species(
    "slime",
    "Slime",
    9,
    (
        Move("Tackle", 3, "body", "3 damage. Thorns prick you for 1."),
        Move("Heal", 1, "heal", "An ally gains 1 and sheds spores."),
    ),
)
FIGHTER = Species(
    "fighter",
    "Fighter",
    12,
    (
        Move("Punch", 2, "interrupt", "2 damage. Breaks a wind-up."),
        Move("Uppercut", 3, "reckless", "3 damage. The next blow finds her, for 1 more."),
    ),
)

DUMMY = Species("dummy", "Dummy", 5, (Move("Wobble", 0, "idle", "It is quite menacing."), Move("Flop", 1)))
BAT = Species("bat", "Bat", 6, (Move("Nip", 1), Move("Flap", 0, "idle", "A light breeze.")))
RAT = Species("rat", "Rat", 6, (Move("Bite", 4), Move("Gnaw", 3)))
BEETLE = Species("beetle", "Beetle", 6, (Move("Butt", 2), Move("Paw the Ground", 0, "wind_up")))
BRAMBLE = Species("bramble", "Bramble", 12, (Move("Lash", 2), Move("Coil", 0, "wind_up")), ("thorny",))
PUFFBALL = Species("puffball", "Puffball", 6, (Move("Puff", 0, "spores"), Move("Burst", 2, "sweep")))
KING = Species(
    "king",
    "Mould King",
    20,
    (Move("Sceptre", 2), Move("Royal Decree", 1, "sweep"), Move("Loom", 0, "wind_up")),
)
PAGE = Species("page", "Spore Page", 3, (Move("Sprinkle", 0, "spores"),))
GUARD = Species("guard", "Cap Guard", 6, (Move("Skewer", 4), Move("Jab", 3)))

GROUPS = {
    "dummy": Group("Training Dummy", "The dummy stares. It has never lost a staring contest.", (DUMMY,)),
    "gang": Group(
        "The Cellar Gang", "“Toll's three crumbs,” says the Rat. You have none.", (BAT, BEETLE, RAT)
    ),
    "garden": Group("The Royal Garden", "The hedge would like a word.", (BRAMBLE, PUFFBALL)),
    "king": Group("The Mould King", "“Nothing leaves my cellar. Not even the damp.”", (GUARD, KING, PAGE)),
}
