"""Where the Slime wakes: a key, and a gate."""

from sporefield.games.slime.maps.features import REACH, dewdrop, stairs, talker
from sporefield.games.slime.maps.layout import Feature, Map, MapEvent, Plan, Quest, Thing
from sporefield.games.slime.story import Progress, Story

PLAN = Plan(
    "The Dungeon",
    """
    ##############################
    ##############>>##############
    ##############..##############
    ###T###T####BTGGTB#####T###T##
    #*,...1..O#.2......##..,...*.#
    #,........#........##....K...#
    #.........T.I....I.##.~~.....#
    #...@..............##~~~~..,x#
    #..................###T#..####
    #.~~....,.#.I....I.##O....OO##
    #x~~~.....#.......3##......O##
    ####%######........T#..I..,.##
    ##,*.,*####*.,..............##
    #*,.a.,######..###,.........##
    ##,,,*.###x....,*#####..##T###
    ##########4..~~..#####*...b,*#
    ##############################
    """,
)


def take_key(story: Story) -> None:
    story.remove("key")
    story.progress.inventory.append("key")
    story.say(("", "You absorb the key. It tastes of pennies and freedom."))


def has_key(progress: Progress) -> bool:
    return "key" in progress.inventory


def rattle_gate(story: Story) -> None:
    story.say(("", "The gate is locked, and someone has slime-proofed the bars. There must be a key."))


def open_gate(story: Story) -> None:
    story.remove("gate")
    story.say(("", "You lean the part of you with the key in it against the lock. Click."))


GATE = Feature(
    Thing("gate", "gate", PLAN["G"], solid=True),
    (
        MapEvent("gate_locked", PLAN["G"].grown(REACH), rattle_gate, lambda progress: not has_key(progress)),
        MapEvent("gate", PLAN["G"].grown(REACH), open_gate, has_key),
    ),
)

DUNGEON = Map(
    PLAN.scene,
    PLAN["@"],
    arrival=[
        ("", "Drip. Something lands on your head. It is cold, and clean, and comes from very far up."),
        ("Slime", "So that's rain. I would like to meet the rest of it."),
    ],
    features=[
        Feature(Thing("key", "key", PLAN["K"]), (MapEvent("key", PLAN["K"], take_key),)),
        GATE,
        stairs(PLAN[">"], "corridor"),
        talker(
            "cell_sign", "sign", PLAN["1"], ("Sign", "CELL 4. Contents: one puddle. Do not encourage it.")
        ),
        talker(
            "gate_sign",
            "sign",
            PLAN["2"],
            ("Sign", "The gate key is NOT in the store room to the east. By order of the Mould King."),
        ),
        talker(
            "snail",
            "snail",
            PLAN["3"],
            ("Snail", "Escaping? Me too. I set off in spring."),
            ("Snail", "Drink every dewdrop you find. Five got in, and each one makes a slime tougher."),
        ),
        talker(
            "skeleton",
            "skeleton",
            PLAN["4"],
            ("Skeleton", "There's a crack in the south wall of your cell. I never fitted through."),
            ("Skeleton", "I might now, come to think of it."),
        ),
        dewdrop("crack_dewdrop", PLAN["a"], "It tastes of clouds."),
        dewdrop("store_dewdrop", PLAN["b"], "This one has been through a rose."),
    ],
    quests=[
        Quest("key", "Find the key"),
        Quest("gate", "Open the gate"),
        Quest("to_corridor", "Go upstairs"),
    ],
)
