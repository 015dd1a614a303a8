"""Four fights, one above the other, and the hatch to the sky."""

from sporefield.games.slime.cast import FIGHTER
from sporefield.games.slime.maps.features import dewdrop, enemies, talker
from sporefield.games.slime.maps.layout import Feature, Map, Plan, Quest, Thing
from sporefield.games.slime.story import Story

PLAN = Plan(
    "The Arena",
    """
    ###################
    ########HHH########
    ########===########
    ####B#T#KKK#T#B####
    ###*....===....*###
    ###,.I..===..I..###
    ###x....===...4,###
    ########===########
    ####T##BPPPB##T####
    ##*,,,..===..,,,*##
    ##,,~~,.===.3,,,,##
    ##,~~~,.===.,,*,a##
    ##*,,...===...,,,##
    ########===########
    ####T###RRR###T####
    ##OO....===...x.O##
    ##O..I..===..I...##
    ##.x....===......##
    ##2..I..===..I..,##
    ########===########
    ####T#B#DDD#B#T####
    ###O..F.===....O###
    ###.....===.1...###
    ###,....===.....###
    ###*.....@....,*###
    ###################
    """,
)


def fighter_joins(story: Story) -> None:
    story.remove("fighter")
    story.progress.party.append(FIGHTER.spawn())
    story.say(
        (
            "Fighter",
            "Three years I've been sizing up that dummy, and you just ran at it. I'm coming with you.",
        ),
        ("", "The Fighter joins the party! Everyone rests back to full health after a win."),
    )


def gang_scatters(story: Story) -> None:
    story.say(
        ("Fighter", "The garden's next. Leave anything thorny to me: I've got gloves, you've got no skin.")
    )


def garden_wilts(story: Story) -> None:
    story.say(
        ("Slime", "I can hear it. Tapping on the hatch."),
        ("Fighter", "Only the King left. Deal with his servants first, and I'll punch him when he looms."),
    )


def king_falls(story: Story) -> None:
    story.ending = "victory"


ARENA = Map(
    PLAN.scene,
    PLAN["@"],
    arrival=[("Fighter", "A challenger! Nobody gets past the dummy. I mean that: it's in the doorway.")],
    features=[
        enemies("dummy", PLAN["D"], fighter_joins),
        enemies("gang", PLAN["R"], gang_scatters),
        enemies("garden", PLAN["P"], garden_wilts),
        enemies("king", PLAN["K"], king_falls),
        Feature(Thing("hatch", "hatch", PLAN["H"])),
        talker(
            "fighter",
            "fighter",
            PLAN["F"],
            ("Fighter", "Go on, bump into it. I'm still studying its stance."),
        ),
        talker(
            "rules",
            "sign",
            PLAN["1"],
            ("Sign", "ARENA RULES: 1. Take turns. 2. Losers are mopped back to Cell 4."),
        ),
        talker(
            "champion",
            "skeleton",
            PLAN["2"],
            ("Old Champion", "I went for the bat first, because it was nearest. Mind the rat, is my advice."),
        ),
        talker(
            "garden_sign",
            "sign",
            PLAN["3"],
            ("Sign", "Spores sting every turn until Healed. Please do not Heal the spores."),
        ),
        talker(
            "cousin",
            "snail",
            PLAN["4"],
            ("Snail", "Have you seen my brother? He said he'd be right behind me."),
        ),
        dewdrop("garden_dewdrop", PLAN["a"], "Fresh this morning."),
    ],
    quests=[
        Quest("dummy", "Beat the dummy"),
        Quest("gang", "Get past the Cellar Gang"),
        Quest("garden", "Weed the Royal Garden"),
        Quest("king", "Topple the Mould King"),
    ],
)
