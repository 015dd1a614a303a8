"""Names for players who give none."""

from random import Random

_LOOKS = (
    "Amber",
    "Bold",
    "Dewy",
    "Dusky",
    "Gentle",
    "Golden",
    "Misty",
    "Mossy",
    "Quiet",
    "Swift",
    "Velvet",
    "Wild",
)
_FUNGI = (
    "Agaric",
    "Bolete",
    "Bonnet",
    "Inkcap",
    "Lichen",
    "Morel",
    "Oyster",
    "Parasol",
    "Puffball",
    "Truffle",
)
_ANIMALS = ("Badger", "Falcon", "Fox", "Hare", "Heron", "Lynx", "Marten", "Otter", "Owl", "Wren")


def plain_name(random: Random) -> str:
    """For a site whose theme is not ours."""
    return f"{random.choice(_LOOKS)} {random.choice(_ANIMALS)}"


def made_up_name(random: Random) -> str:
    return f"{random.choice(_LOOKS)} {random.choice(_FUNGI)}"
