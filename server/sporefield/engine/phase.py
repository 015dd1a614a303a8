"""One node of a phase tree."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Generic, ParamSpec, Protocol, TypeVar

from sporefield.engine.table import Table
from sporefield.engine.vocabulary import Action, Actor, Event

if TYPE_CHECKING:
    from sporefield.engine.tree import Tree

ParentT = TypeVar("ParentT")
StateT = TypeVar("StateT")
Arguments = ParamSpec("Arguments")

_NO_STATE: Any = None


class Enterable(Protocol[Arguments]):
    """Lets mypy check the arguments of `set_child` against the child's `initialize`."""

    def initialize(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None: ...


class UndeclaredChild(TypeError):
    pass


class Phase(Generic[ParentT, StateT]):
    """Subclass it as `Phase[Parent, State]`. A game's top phase has the id `match` and the parent `Table`.

    All that a phase remembers is its `state`, any type that msgspec can store (`None` for nothing), and its
    `deadline`. It may be rebuilt from those two between any two calls, on another machine.
    """

    id: ClassVar[str]
    child_phases: ClassVar[tuple[type[Phase[Any, Any]], ...]] = ()
    actions: ClassVar[tuple[type[Action], ...]] = ()
    """The actions that this phase takes. One that no active phase takes is refused."""
    ai_pause: ClassVar[int] = 0
    """Milliseconds that an AI seat lets pass before it acts in this phase, so that people can follow."""
    secret_waiting: ClassVar[bool] = False
    """While this phase is active, a seat finds only itself in `waiting`, and a watcher finds nobody."""

    parent: ParentT
    table: Table
    state: StateT
    deadline: int | None
    """Unix milliseconds at which `on_deadline` is called, once."""

    def __init__(self, tree: Tree, parent: ParentT, serial: int) -> None:
        self._tree = tree
        self.parent = parent
        self.serial = serial
        above: Any = parent
        if above is not None:  # The root is the table.
            self.table = above if above.parent is None else above.table
        self.state = _NO_STATE
        self.deadline = None

    # What a phase may override.

    def initialize(self, *args: Any, **kwargs: Any) -> None:
        """Set `state`, and perhaps a deadline or a first child. It gets the arguments of `set_child`."""

    def apply_action(self, actor: Actor, action: Action) -> None:
        """Take one of the declared `actions`, or raise `Refused`. Ancestors get their turn first."""

    def on_deadline(self) -> None:
        """`deadline` has come and been cleared. `now` is that very time, however late the call is."""

    def on_seat_change(self, seat: int) -> None:
        """That seat resigned, came, went, changed `ready`, or passed between a person and an AI."""

    def on_pause(self, milliseconds: int) -> None:
        """The service was down this long. `now` and `deadline` have moved on; move any times in `state`.

        The workbench also calls it to pause or skip a clock, and `milliseconds` can then be negative.
        """

    def view(self) -> Mapping[str, object]:
        """The fields of `view.match` that everyone sees. A child's fields replace its parent's."""
        return {}

    def private_view(self, seat: int) -> Mapping[str, object]:
        """The fields that this seat alone sees. Each must be None in the public view."""
        return {}

    def waiting_for(self) -> Collection[int]:
        """The seats whose move it is. An AI is asked to act while its seat is among them."""
        return ()

    def declared_children(self) -> tuple[type[Phase[Any, Any]], ...]:
        return self.child_phases

    @classmethod
    def upgrade_state(cls, stored: Any) -> Any:
        """Mend plain data that an older release stored and that no longer fits `State`."""
        return stored

    # What a phase may use.

    @property
    def now(self) -> int:
        """The room's time in Unix milliseconds. It never goes back."""
        return self._tree.now

    @property
    def random(self) -> Random:
        """The only source of chance that replays. Use it in steps, never in views."""
        return self._tree.random()

    @property
    def child(self) -> Phase[Any, Any] | None:
        return self._tree.child_of(self)

    def emit(self, *events: Event, to: Iterable[int] | int | None = None) -> None:
        """Tell everyone, or only the seat or seats in `to`."""
        if to is None:
            self._tree.events += events
        else:
            self._tree.whisper(events, frozenset([to] if isinstance(to, int) else to))

    def set_child(
        self, child: type[Enterable[Arguments]], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> None:
        """End the current child with all below it, and enter a new instance of `child`."""
        phase: Any = child
        if phase not in self.declared_children():
            raise UndeclaredChild(f"{child.__name__} is not among the child_phases of {type(self).__name__}")
        self._tree.enter(self, phase).initialize(*args, **kwargs)


def declared_phases(top: type[Phase[Any, Any]]) -> Iterator[type[Phase[Any, Any]]]:
    """`top` and every phase declared below it, each once."""
    found = [top]
    for phase in found:
        found.extend(child for child in phase.child_phases if child not in found)
        yield phase
