"""What a game offers: settings, phases, AI levels, queries and a coach."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol

import msgspec

from sporefield.engine.phase import Phase, declared_phases
from sporefield.engine.snapshot import state_decoder
from sporefield.engine.vocabulary import Action, type_name

View = dict[str, Any]
"""A seat's `view` as plain data, exactly as a client has it, plus `seat`, `phase`, `deadline` and `now`."""


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every field needs a default. The lobby draws each from its type and `msgspec.Meta`."""

    seats: Annotated[int, msgspec.Meta(ge=2, le=2, title="Seats")] = 2


@dataclass(frozen=True)
class Budget:
    """How much an AI may think: a number of steps (playouts, say), a time that the caller keeps, or both."""

    steps: int | None = None
    time_is_up: Callable[[], bool] | None = None

    def spent(self, steps_done: int) -> bool:
        if self.steps is not None and steps_done >= self.steps:
            return True
        return self.time_is_up() if self.time_is_up else self.steps is None


@dataclass(frozen=True)
class Level:
    """An AI. It gets its seat's view, a seed and a budget, and nothing else."""

    choose: Callable[[View, int, Budget], Action | None]
    """None means that there is nothing to do until the room next changes."""
    description: str = ""
    seconds: float = 0
    """Its budget in live play. Above 0 it runs in a worker process; at 0 it must take under about 10 ms."""
    fallback: str | None = None
    """The level, one with `seconds` 0, that moves when this one fails or the workers are too busy."""
    steps: Callable[[View], int] | None = None
    """The steps of its budget for a move, live and in the arena. With it, `seconds` only bounds the wait."""


@dataclass(frozen=True)
class Query:
    """A read-only question that a client can put to the game, such as a preview."""

    args: type[msgspec.Struct]
    answer: Callable[[View, Any, int, Budget], object]
    """Gets the asker's view, the checked `args`, a seed and a budget. It may raise `Refused`."""
    scope: Literal["game", "room", "solo"] = "room"
    """`game` needs no room and gets an empty view; `solo` is for a seat whose rivals are all AI."""
    seconds: float = 0
    """As for `Level`."""


@dataclass(frozen=True)
class Frame:
    """A replayed match after one step, as a watcher saw it."""

    at: int
    phase: list[str]
    events: list[dict[str, Any]]
    view: View


class Coach(Protocol):
    """Analyses a finished match in small pieces, so that it can show progress and give way to live play.

    Moments, assessments and the conclusion are plain data or `msgspec.Struct`s, and arrive as plain data.
    """

    @property
    def seconds(self) -> float:
        """The budget for one moment."""

    def moments(self, frames: Sequence[Frame]) -> Sequence[object]: ...

    def assess(self, moment: Any, seed: int, budget: Budget) -> object: ...

    def conclude(self, assessments: Sequence[Any]) -> object: ...


@dataclass(frozen=True)
class Game:
    """Name one of these in the `sporefield.games` entry points; the entry's name must be its `id`."""

    id: str
    title: str
    match: type[Phase[Any, Any]]
    """The top phase, with the id `match`. Its `initialize` gets the settings."""
    settings: type[Settings] = Settings
    description: str = ""
    levels: Mapping[str, Level] = field(default_factory=dict)
    """From the weakest to the strongest."""
    queries: Mapping[str, Query] = field(default_factory=dict)
    coach: Coach | None = None
    cooperative: bool = False
    """The seats win or lose together, so nobody wins by resignation and nothing is rated."""
    has_clock: Callable[[Any], bool] = lambda settings: False
    """Whether these settings deal with an absent player. If not, the others may claim the seat."""
    version: int = 1
    """Raise it when old replays would play out differently, and keep the former game in `older`."""
    forfeit: Callable[[View], Action | None] | None = None
    """The move of a bot that has failed, such as a pass; None where the seat can simply stand by.

    Without it, such a bot waits for the clock, and resigns if there is none.
    """
    added_settings: tuple[str, ...] = ()
    """Settings that an earlier release lacks. Their defaults are not stored, so it can read the room."""
    seat_options: type[msgspec.Struct] | None = None
    """What each seat picks in the lobby, such as a team. Every field needs a default."""
    older: tuple["Game", ...] = ()
    """Earlier versions. A match ends, and its replay plays, under the version that it began with."""
    page: Path | None = None
    """A folder whose `index.js` draws the game. Without one, the game gets the plain page."""

    def __post_init__(self) -> None:
        _check_declarations(list(declared_phases(self.match)))
        if self.match.id != "match":
            raise TypeError(f"the top phase of {self.id} must have the id “match”, not “{self.match.id}”")
        for name, level in self.levels.items():
            fallback = self.levels.get(level.fallback or "")
            if (level.seconds or level.fallback) and (fallback is None or fallback.seconds):
                raise TypeError(f"the level “{name}” of {self.id} needs a fallback level with seconds=0")
        _check_older(self)
        _check_seat_options(self)
        if self.page is not None and not isinstance(self.page, Path):
            raise TypeError(f"the page of {self.id} must be a pathlib.Path: Path(__file__).parent / 'page'")

    def at_version(self, version: int) -> "Game":
        """That version if it is among `older`, and otherwise this one."""
        return next((old for old in self.older if old.version == version), self)

    @cached_property
    def has_secret_waiting(self) -> bool:
        return any(phase.secret_waiting for phase in declared_phases(self.match))

    @cached_property
    def added_defaults(self) -> dict[str, Any]:
        return {name: msgspec.to_builtins(getattr(self.settings(), name)) for name in self.added_settings}

    @cached_property
    def actions(self) -> Mapping[str, type[Action]]:
        """Every action that some phase takes, by its name on the wire."""
        return {
            type_name(action): action for phase in declared_phases(self.match) for action in phase.actions
        }


def _check_older(game: Game) -> None:
    versions = [old.version for old in game.older]
    for old in game.older:
        if old.id != game.id:
            raise TypeError(f"an older version of {game.id} has the id “{old.id}”")
        if old.version >= game.version or versions.count(old.version) > 1:
            raise TypeError(f"each older version of {game.id} needs its own version below {game.version}")
        if lost := [one.version for one in old.older if one.version not in versions]:
            raise TypeError(f"list version {lost[0]} of {game.id} in the newest version's `older` too")


def _check_seat_options(game: Game) -> None:
    kind = game.seat_options
    if kind is None:
        return
    if not (isinstance(kind, type) and issubclass(kind, msgspec.Struct)) or kind.__struct_config__.array_like:
        raise TypeError(f"the seat options of {game.id} must be a msgspec.Struct class with named fields")
    if required := [one.name for one in msgspec.structs.fields(kind) if one.required]:
        raise TypeError(f"the seat option “{required[0]}” of {game.id} needs a default")


def _check_declarations(phases: list[type[Phase[Any, Any]]]) -> None:
    """Each of these faults would otherwise show only when a live room is loaded again, or not at all."""
    for phase in phases:
        if not isinstance(getattr(phase, "id", None), str):
            raise TypeError(f"{phase.__name__} needs an id")
        state_decoder(phase)
    actions: dict[str, type[Action]] = {}
    for phase in phases:
        children: dict[str, type[Phase[Any, Any]]] = {}
        for child in phase.child_phases:
            if children.setdefault(child.id, child) is not child:
                raise TypeError(f"two child phases of {phase.__name__} have the id “{child.id}”")
        for action in phase.actions:
            if actions.setdefault(type_name(action), action) is not action:
                raise TypeError(f"two actions have the name “{type_name(action)}”")
