"""The way up, with advice for the fights and two dewdrops to earn."""

from sporefield.games.slime.maps.features import dewdrop, stairs, talker
from sporefield.games.slime.maps.layout import Feature, Map, MapEvent, Plan, Quest, Thing
from sporefield.games.slime.story import Story

PLAN = Plan(
    "The Long Corridor",
    """
    ####################################
    ##################*.a.*#############
    ##################,...,########>>###
    ###T##B##T###B###T##G##T##B###T..T##
    #O.....1......,.2..........3.......#
    #......................~~..........#
    #..@.....I...I...I....~~~I...I.....#
    #..............,...................#
    #*,....~~.............x........4,.O#
    #########..################%########
    ########,..L*###########*,,.,*######
    ########x.,,,###########,,.b.,######
    ####################################
    """,
)


def press_plate(story: Story) -> None:
    story.remove("plate", "bars")
    story.say(("", "You are just heavy enough. Further along the corridor, bars rattle open."))


def rattle_bars(story: Story) -> None:
    story.say(("", "No keyhole on these bars. A chain runs from them, back the way you came."))


CORRIDOR = Map(
    PLAN.scene,
    PLAN["@"],
    arrival=[("", "A draught! The air up here has been outside, and won't stop talking about it.")],
    features=[
        stairs(PLAN[">"], "arena"),
        Feature(Thing("plate", "plate", PLAN["L"]), (MapEvent("plate", PLAN["L"], press_plate),)),
        Feature(
            Thing("bars", "gate", PLAN["G"], solid=True), (MapEvent("bars", PLAN["G"].grown(4), rattle_bars),)
        ),
        talker(
            "decree",
            "sign",
            PLAN["1"],
            ("Sign", "DECREE: The sky is cancelled. Fresh air is bad for the mould, and I am the mould."),
        ),
        talker(
            "moth",
            "moth",
            PLAN["2"],
            ("Moth", "I saw the Big Lamp once, before the King shut the hatch. It sets, you know."),
            ("Moth", "His lot only attack one at a time. Flatten whoever hits hardest first."),
        ),
        talker(
            "safety",
            "sign",
            PLAN["3"],
            ("Sign", "STAFF NOTICE: Do not get punched while winding up. It spoils the whole effect."),
        ),
        talker(
            "frog",
            "frog",
            PLAN["4"],
            ("Frog", "I am guarding nothing. There is no crack in the wall to my left."),
            ("Frog", "Your left. Oh, bother."),
        ),
        dewdrop("barred_dewdrop", PLAN["a"], "A hint of thunder."),
        dewdrop("frog_dewdrop", PLAN["b"], "Slightly froggy."),
    ],
    quests=[Quest("to_arena", "Follow the draught east")],
)
