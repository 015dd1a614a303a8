"""A fight, in seven phases."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

import msgspec

from sporefield.engine import Action, Actor, Phase, Refused
from sporefield.games.slime.cast import GROUPS
from sporefield.games.slime.fighting import Combatant, Strike, ally_strike, enemy_strike, living, targets
from sporefield.games.slime.wire import Back, Choose, Struck

if TYPE_CHECKING:
    from sporefield.games.slime.match import Adventure  # noqa: F401


class Option(msgspec.Struct, frozen=True):
    id: str
    label: str


class Choice(msgspec.Struct, frozen=True):
    """What has been chosen so far this turn, as indexes into the party and into that ally's moves."""

    ally: int | None = None
    move: int | None = None


class Fight(msgspec.Struct):
    group: str
    enemies: list[Combatant]
    last_strike: Strike | None = None


def _options(combatants: list[Combatant]) -> list[Option]:
    return [Option(combatant.id, combatant.name) for combatant in combatants]


class Menu(Phase["Combat", Choice]):
    """A phase in which the seat whose turn it is picks one of `options`."""

    actions = (Choose, Back)
    ai_pause = 300

    def options(self) -> list[Option]:
        raise NotImplementedError

    def choose(self, option: int) -> None:
        raise NotImplementedError

    def back(self) -> None:
        raise Refused("There is no choice to take back.")

    def apply_action(self, actor: Actor, action: Action) -> None:
        if actor.seat not in self.waiting_for():
            raise Refused("It is a friend's turn to choose.")
        count = len(self.options())
        if not isinstance(action, Choose):
            self.back()
        elif 0 <= action.option < count:
            self.choose(action.option)
        else:
            raise Refused(f"There is no option {action.option}: choose from 0 to {count - 1}.")

    def waiting_for(self) -> list[int]:
        return [self.parent.parent.state.turn]

    def view(self) -> Mapping[str, object]:
        return {"options": self.options(), "chosen": self.state}


class CharacterSelect(Menu):
    id = "character_select"

    def initialize(self) -> None:
        self.state = Choice()

    def options(self) -> list[Option]:
        return _options(living(self.parent.party))

    def choose(self, option: int) -> None:
        party = self.parent.party
        self.parent.set_child(ActionSelect, party.index(living(party)[option]))


class ActionSelect(Menu):
    id = "action_select"

    def initialize(self, ally: int) -> None:
        self.state = Choice(ally)

    @property
    def ally(self) -> int:
        assert self.state.ally is not None
        return self.state.ally

    def options(self) -> list[Option]:
        return [Option(move.name.lower(), move.name) for move in self.parent.party[self.ally].moves]

    def choose(self, option: int) -> None:
        possible = self.parent.targets(self.ally, option)
        if len(possible) > 1:
            self.parent.set_child(TargetSelect, self.ally, option)
        else:
            self.parent.set_child(PlayerAction, self.ally, option, possible[0])

    def back(self) -> None:
        if len(living(self.parent.party)) == 1:
            super().back()
        self.parent.set_child(CharacterSelect)


class TargetSelect(Menu):
    id = "target_select"

    def initialize(self, ally: int, move: int) -> None:
        self.state = Choice(ally, move)

    @property
    def chosen(self) -> tuple[int, int]:
        assert self.state.ally is not None and self.state.move is not None
        return self.state.ally, self.state.move

    def options(self) -> list[Option]:
        return _options(self.parent.targets(*self.chosen))

    def choose(self, option: int) -> None:
        ally, move = self.chosen
        self.parent.set_child(PlayerAction, ally, move, self.parent.targets(ally, move)[option])

    def back(self) -> None:
        self.parent.set_child(ActionSelect, self.chosen[0])


class Animation(Phase["Combat", None]):
    """A phase that only takes time."""

    duration: ClassVar[int]

    def play(self, strike: Strike | None = None) -> None:
        self.deadline = self.now + self.duration
        if strike:
            self.parent.state.last_strike = strike
            self.emit(Struck(strike))

    def view(self) -> Mapping[str, object]:
        return {"animation": self.deadline and {"at": self.deadline - self.duration, "until": self.deadline}}


class PlayerAction(Animation):
    id = "player_action"
    duration = 900

    def initialize(self, ally: int, move: int, target: Combatant) -> None:
        striker = self.parent.party[ally]
        self.play(ally_strike(striker, striker.moves[move], target))

    def on_deadline(self) -> None:
        self.parent.parent.pass_turn()
        if living(self.parent.state.enemies):
            self.parent.set_child(EnemyAction)
        else:
            self.parent.set_child(Win)


class EnemyAction(Animation):
    id = "enemy_action"
    duration = 1000

    def initialize(self) -> None:
        self.play(enemy_strike(self.parent.state.enemies, self.parent.party, self.random))

    def on_deadline(self) -> None:
        if living(self.parent.party):
            self.parent.begin_turn()
        else:
            self.parent.set_child(Lose)


class Win(Animation):
    id = "win"
    duration = 1700

    def initialize(self) -> None:
        self.play()

    def on_deadline(self) -> None:
        self.parent.parent.end_fight(self.parent.state.group, won=True)


class Lose(Animation):
    id = "lose"
    duration = 3500

    def initialize(self) -> None:
        self.play()

    def on_deadline(self) -> None:
        self.parent.parent.end_fight(self.parent.state.group, won=False)


class Combat(Phase["Adventure", Fight]):
    id = "combat"
    child_phases = (CharacterSelect, ActionSelect, TargetSelect, PlayerAction, EnemyAction, Win, Lose)

    def initialize(self, group: str) -> None:
        self.state = Fight(group, GROUPS[group].spawn())
        self.begin_turn()

    @property
    def party(self) -> list[Combatant]:
        return self.parent.state.progress.party

    def targets(self, ally: int, move: int) -> list[Combatant]:
        return targets(self.party[ally].moves[move], self.party, self.state.enemies)

    def begin_turn(self) -> None:
        allies = living(self.party)
        if len(allies) > 1:
            self.set_child(CharacterSelect)
        else:
            self.set_child(ActionSelect, self.party.index(allies[0]))

    def view(self) -> Mapping[str, object]:
        group = GROUPS[self.state.group]
        return {
            "fight": {"group": self.state.group, "name": group.name, "taunt": group.taunt},
            "enemies": self.state.enemies,
            "strike": self.state.last_strike,
        }
