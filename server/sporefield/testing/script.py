"""How a local match was set up and what was done to it: enough to play it again, or to print it as code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class Input:
    """One call of a `LocalMatch`, made `after` some milliseconds."""

    method: Literal["act", "act_as_ai", "wait", "set_online", "pause"]
    arguments: tuple[Any, ...]
    after: int = 0

    @property
    def action(self) -> Mapping[str, Any] | None:
        return self.arguments[1] if self.method in ("act", "act_as_ai") else None

    @property
    def seat(self) -> int | None:
        return None if self.method in ("wait", "pause") else self.arguments[0]

    def by(self, seat: int) -> "Input":
        return replace(self, arguments=(seat, *self.arguments[1:]))

    def __str__(self) -> str:
        if self.method == "wait":
            return f"{self.arguments[0]} ms pass"
        if self.method == "pause":
            return f"the service is down for {self.arguments[0]} ms"
        if self.method == "set_online":
            return f"seat {self.seat} goes {'on' if self.arguments[1] else 'off'}line"
        return f"seat {self.seat} sends {self.action!r:.200}"

    def code(self) -> list[str]:
        call = f"match.{self.method}({', '.join(map(repr, self.arguments))})"
        return [f"match.wait({self.after})", call] if self.after else [call]


def acting(seat: int, action: Mapping[str, Any], after: int = 0) -> Input:
    return Input("act", (seat, action), after)


def resigning(seat: int) -> Input:
    return acting(seat, {"type": "resign"})


def waiting(milliseconds: int) -> Input:
    return Input("wait", (milliseconds,))


@dataclass(frozen=True)
class Script:
    settings: Mapping[str, Any]
    seed: int = 0
    levels: Sequence[str | None] = ()
    options: Sequence[Mapping[str, Any] | None] = ()
    inputs: list[Input] = field(default_factory=list)

    def up_to(self, steps: int) -> "Script":
        return replace(self, inputs=self.inputs[:steps])

    def then(self, *inputs: Input) -> "Script":
        return replace(self, inputs=[*self.inputs, *inputs])

    def code(self, game: str = "game") -> list[str]:
        arguments = [game, repr(dict(self.settings)), f"seed={self.seed}"]
        for name, values in ("levels", self.levels), ("options", self.options):
            if any(values):
                arguments.append(f"{name}={list(values)!r}")
        calls = [line for given in self.inputs for line in given.code()]
        return [f"match = LocalMatch({', '.join(arguments)})", *calls]
