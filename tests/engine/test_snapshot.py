from typing import Generic, TypeVar

import msgspec
import pytest

from sporefield.engine import Phase
from sporefield.engine.snapshot import SNAPSHOT_VERSION, UnreadableSnapshot
from sporefield.engine.tree import Tree
from tests.engine.nest import Nest, Timer, due, note, plant, run, step


class Purse(msgspec.Struct):
    coins: int
    gems: int = 0


class Keeper(Phase[None, Purse]):
    id = "keeper"

    @classmethod
    def upgrade_state(cls, stored):
        return {"coins": stored["gold"]} if "gold" in stored else stored


def stored(state, version=SNAPSHOT_VERSION, phase="keeper"):
    return msgspec.msgpack.encode([version, 1000, 7, 0, 0, [[phase, 0, None, state]]])


def test_a_snapshot_starts_with_its_format_version():
    assert msgspec.msgpack.decode(plant(2).snapshot)[0] == SNAPSHOT_VERSION


def test_a_snapshot_of_format_1_is_still_read():
    sample = bytes.fromhex("9601cd03e8070203 91 94a66b656570657200cd07d0 81a5636f696e7305")
    tree = Tree.restore(Keeper, sample)
    assert (tree.now, tree.seed, tree.draws, tree.serial) == (1000, 7, 2, 3)
    assert (tree.phases[0].state, tree.next_deadline()) == (Purse(5), 2000)


def test_a_restored_tree_is_stored_as_the_same_bytes():
    tree = plant(3, seed=9)
    run(tree, {0: due(5000), 1: note("é"), 3: lambda leaf: leaf.set_child(Timer)})
    restored = Tree.restore(Nest, tree.snapshot)
    step(restored, 0, lambda: None)
    assert restored.snapshot == tree.snapshot
    assert list(map(type, restored.phases)) == [Nest] * 4 + [Timer]


@pytest.mark.parametrize(
    ("snapshot", "cause"),
    [
        (msgspec.msgpack.encode([SNAPSHOT_VERSION + 1, "another shape"]), "needs a newer release"),
        (b"", "damaged snapshot"),
        (stored({"coins": 1})[:-3], "damaged snapshot"),
        (stored({"coins": 1}, phase="gone"), "the stored phase “gone” is not declared"),
        (stored({"coins": "many"}), r"the stored state of Keeper does not fit.*coins"),
    ],
)
def test_an_unreadable_snapshot_says_why(snapshot, cause):
    with pytest.raises(UnreadableSnapshot, match=cause):
        Tree.restore(Keeper, snapshot)


@pytest.mark.parametrize(
    ("state", "expected"),
    [({"coins": 3}, Purse(3)), ({"gold": 4}, Purse(4)), ({"coins": 1, "gold": 9}, Purse(1))],
)
def test_upgrade_state_mends_only_what_no_longer_fits(state, expected):
    assert Tree.restore(Keeper, stored(state)).phases[0].state == expected


def test_the_type_of_a_state_is_found_through_a_generic_base_and_a_mixin():
    T = TypeVar("T")

    class Mixin:
        pass

    class Base(Phase[None, T], Generic[T]):
        id = "keeper"

    class Middle(Mixin, Base[Purse]):
        pass

    class Last(Middle):
        pass

    assert Tree.restore(Last, stored({"coins": 2})).phases[0].state == Purse(2)
