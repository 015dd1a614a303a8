from enum import Enum
from typing import Annotated, Literal

from msgspec import Meta, Struct

from sporefield.room.catalog import _schema


class Pace(Enum):
    SLOW = "slow"
    BRISK = "brisk"


class Choices(Struct):
    charm: Annotated[Literal["spy_glass", "coin_purse"], Meta(title="Charm")]
    paces: list[Pace]


def test_choices_are_in_the_order_in_which_they_were_declared():
    fields = _schema(Choices)["properties"]
    assert fields["charm"]["enum"] == ["spy_glass", "coin_purse"]
    assert fields["paces"]["items"]["enum"] == ["slow", "brisk"]
