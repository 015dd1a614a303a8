import pytest

from sporefield.site.players import names
from tests.support.wire import Wire


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "ours"), [((), True), (("--title", "Club"), False), (("--games", "slime"), False)]
)
async def test_guests_are_named_after_fungi_only_on_our_own_site(start_node, flags, ours):
    guest = await Wire.open(start_node(*flags))
    assert (guest.name.split()[1] in names._FUNGI) == ours
